import { mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addProduct, dpb, exampleRepo, filesBelow, LIBRARY as L, libraryRepo, scratchDir } from '#core/testing';
import { DpbError, diff, generate, validate } from '../src/index.js';

const PIPELINES = ['generated/agg_usage.py', 'generated/sa_loans.py'];

test('the example is valid, without a warning, and its committed files are current', () => {
  const dir = exampleRepo().toDisk();
  expect(validate(dir, { strict: true })).toEqual({ ok: true, dataproducts_checked: 4, problems: [], warnings: [] });
  expect(generate(dir, { check: true }).changed.filter((file) => !file.startsWith('generated/'))).toEqual([]);
});

test('the library gives what the command prints, from any folder of the repo', () => {
  const dir = libraryRepo().append(L.visits, 'colour: red\n').toDisk();
  const inside = `${dir}/${L.loansDir}`;
  expect(validate(inside)).toEqual(JSON.parse(dpb(inside, ['validate', '--json']).stdout));
  expect(generate(inside)).toEqual(JSON.parse(dpb(inside, ['generate', '--json']).stdout));
  expect(validate(inside).problems).toMatchObject([{ file: L.visits, line: 14, column: 1, rule: 'unknown-key' }]);
});

test('a day in another form is refused, since any removal could count as announced on it', () => {
  expect(() => diff(libraryRepo().toDisk(), { today: '3/1/2026' })).toThrow('YYYY-MM-DD');
});

test('products are named by folder, path or bare name', () => {
  const dir = libraryRepo().append(L.visits, 'colour: red\n').toDisk();
  for (const name of ['sa_loans', 'loans', 'data-products/sa_loans/']) {
    expect(validate(dir, { products: [name] })).toMatchObject({ ok: true, dataproducts_checked: 1 });
  }
  expect(() => validate(dir, { products: ['sa_loan'] })).toThrow("did you mean 'sa_loans'?");
  expect(() => validate(scratchDir())).toThrow(DpbError);
});

test('a warning fails only a strict run', () => {
  const dir = libraryRepo()
    .append(L.loansPort, '    - product: agg_usage\n')
    .replace(L.visits, 'name: loans', 'name: phone')
    .toDisk();
  expect([validate(dir).ok, validate(dir, { strict: true }).ok]).toEqual([true, false]);
});

test("a named product is blocked by its producer's errors, not by its reader's", () => {
  const brokenReader = libraryRepo().write(L.usageProduct, '[').toDisk();
  expect(generate(brokenReader, { products: ['sa_loans'] }).files).toEqual(['generated/sa_loans.py']);
  expect(filesBelow(brokenReader)['generated/sa_loans.py']).toBe(
    libraryRepo().generate().read('generated/sa_loans.py'),
  );

  const brokenProducer = libraryRepo().append(L.scans, 'colour: red\n').toDisk();
  expect(generate(brokenProducer, { products: ['agg_usage'] })).toMatchObject({
    ok: false,
    files: [],
    problems: [{ file: L.scans }],
  });
});

test('a reader whose role cannot be told blocks, rather than losing its grant', () => {
  const dir = libraryRepo().move(L.usageDir, 'data-products/usage').replace(L.loansPort, 'agg_usage', 'usage').toDisk();
  expect(generate(dir, { products: ['sa_loans'] }).problems).toMatchObject([{ rule: 'folder-name' }]);
});

test('check writes nothing, and an unchanged file is not written again, in CRLF either', () => {
  const dir = libraryRepo().toDisk();
  const planned = generate(dir, { check: true });
  expect(planned).toMatchObject({ ok: false, changed: [...planned.runtime, ...PIPELINES] });
  expect(filesBelow(dir)).toEqual(libraryRepo().files);
  generate(dir);
  const file = `${dir}/${PIPELINES[0]}`;
  writeFileSync(file, filesBelow(dir)[PIPELINES[0]].replaceAll('\n', '\r\n'));
  utimesSync(file, 1, 1);
  expect(generate(dir)).toMatchObject({ ok: true, files: PIPELINES, changed: [] });
  expect(statSync(file).mtimeMs).toBe(1000);
});

test.each([
  ['a hand-written file', (file) => writeFileSync(file, 'mine = True\n')],
  ['an empty file', (file) => writeFileSync(file, '')],
  ['a folder', (file) => mkdirSync(file)],
])('%s in the way stops everything', (_name, put) => {
  const dir = libraryRepo().write('generated/README', '').toDisk();
  put(`${dir}/generated/sa_loans.py`);
  const before = filesBelow(dir);
  expect(() => generate(dir)).toThrow(/generated\/sa_loans\.py.*move/);
  expect(filesBelow(dir)).toEqual(before);
});

test('only prune deletes in the output folder, and only what is generated', () => {
  const repo = addProduct(libraryRepo(), 'ca_old', 'old', 'consumer-aligned').generate();
  const dir = repo.remove('data-products/ca_old').write('generated/mine.py', '').toDisk();
  expect(generate(dir).removed).toEqual([]);
  expect(generate(dir, { prune: true }).removed).toEqual(['generated/ca_old.py']);
  expect(Object.keys(filesBelow(`${dir}/generated`, ['*']))).toEqual(['agg_usage.py', 'mine.py', 'sa_loans.py']);
});

test('output may be outside the repo', () => {
  const parent = scratchDir();
  const dir = libraryRepo().toDisk(`${parent}/repo`);
  expect(generate(dir, { output: `${parent}/dags/ours` }).output_dir).toBe('../dags/ours');
  expect(filesBelow(`${parent}/dags/ours`)['sa_loans.py']).toContain('../../repo');
  expect(filesBelow(dir)).toEqual(libraryRepo().files);
});
