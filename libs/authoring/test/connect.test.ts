import { expect, test } from 'vitest';
import { connect, newProduct } from '#authoring';
import { LIBRARY, libraryRepo } from '#core/testing';
import { author } from './support.js';

function withReader(executor = 'python') {
  const repo = libraryRepo();
  author(repo, newProduct, { name: 'fines', kind: 'aggregate', owner: 'Finance team', executor });
  return repo;
}

const FINES = { reader: 'fines', port: 'sa_loans' };

test('adds the input, lists it and grants the port; a second time it changes nothing', () => {
  const repo = withReader().replace(LIBRARY.loansPort, '    - librarians\n', '    - librarians  # all branches\n');
  const before = repo.read(LIBRARY.loansPort);
  expect(author(repo, connect, FINES)).toMatchObject({
    created: ['data-products/agg_fines/inputs/sa_loans/port.yaml'],
    updated: ['data-products/agg_fines/dataproduct.yaml', LIBRARY.loansPort],
    notes: [],
  });
  expect(repo.read(LIBRARY.loansPort)).toBe(before.replace('  pii_readers', '    - product: agg_fines\n  pii_readers'));
  expect(repo.found()).toEqual([]);
  expect(author(repo, connect, FINES).changes.write).toEqual([]);
});

test('only --pii makes a PII reader, and leaving it out later does not add a second grant', () => {
  const repo = withReader();
  const grants = () =>
    repo
      .open()
      .product('sa_loans')
      ?.outputs[0].readers.filter(({ name }) => name === 'agg_fines');
  author(repo, connect, { ...FINES, pii: true });
  expect(grants()).toMatchObject([{ pii: true }]);
  expect(author(repo, connect, FINES)).toMatchObject({
    updated: [],
    notes: [expect.stringContaining('stays a PII reader')],
  });
  expect(author(repo, connect, { reader: 'agg_usage', port: 'sa_loans', pii: true }).updated).toEqual([
    LIBRARY.loansPort,
  ]);
  expect(repo.found()).toEqual([]);
});

test('completes a connection of which one half is there', () => {
  const repo = libraryRepo().replace(LIBRARY.loansPort, '    - product: agg_usage\n', '');
  author(repo, connect, { reader: 'usage', port: 'sa_loans' });
  expect(repo.files).toEqual(libraryRepo().files);
});

test('keeps a byte-order mark and CRLF, and says when UTF-16 becomes UTF-8', () => {
  const repo = withReader();
  const product = 'data-products/agg_fines/dataproduct.yaml';
  repo.write(LIBRARY.loansPort, `\uFEFF${repo.read(LIBRARY.loansPort).replaceAll('\n', '\r\n')}`);
  repo.write(product, Buffer.from(`\uFEFF# Gebühren\n${repo.read(product)}`, 'utf16le'));
  expect(author(repo, connect, FINES).notes).toEqual([`${product} was UTF-16, and is now UTF-8`]);
  expect(repo.read(LIBRARY.loansPort)).toMatch(/^\uFEFF([^\r\n]*\r\n)+$/);
  expect(repo.read(product)).toMatch(/^# Gebühren\n/);
  expect(repo.found()).toEqual([]);
});

test('gives a dbt reader its source at once', () => {
  const repo = withReader('dbt');
  expect(author(repo, connect, FINES).created).toContain('data-products/agg_fines/models/_sources.yml');
  expect(repo.problems().map(({ rule }) => rule)).toEqual(['dbt-manifest']);
});

test('tells of a promise that the new input breaks', () => {
  const repo = withReader().append('data-products/agg_fines/outputs/agg_fines/port.yaml', 'freshness: 1h\n');
  expect(author(repo, connect, FINES).notes).toEqual([expect.stringContaining('[freshness-too-short]')]);
});

test.each([
  [{ reader: 'fine', port: 'sa_loans' }, /no product 'fine'/],
  [{ reader: 'fines', port: 'sa_loan' }, /did you mean 'sa_loans'/],
  [{ reader: 'fines', port: 'loans' }, /that product offers: sa_loans/],
  [{ reader: 'fines', port: 'sa_loans_private' }, /no output port/],
  [{ reader: 'loans', port: 'sa_loans' }, /port of sa_loans itself/],
])('refuses %o', (options, message) => {
  expect(() => author(withReader(), connect, options)).toThrow(message);
});

test('refuses a file that it cannot read, and a folder that is something else', () => {
  expect(() => author(withReader().append(LIBRARY.loansPort, '\t- x'), connect, FINES)).toThrow(/cannot be read/);
  const taken = withReader().write('data-products/agg_fines/inputs/sa_loans/port.yaml', 'from: other\n');
  expect(() => author(taken, connect, FINES)).toThrow(/already exists/);
});
