import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { constants, deflateRawSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { DPB, dpb, PROJECT_ROOT } from '#core/testing';
import { parquet } from './parquet-files.js';
import { gist, messages, object, odcs, onDisk, parquetEnd, zip } from './support.js';

const CONTRACT = odcs([object('loans', ['id!', 'title'])]);
const MIB = 2 ** 20;
const hasPipes = process.platform !== 'win32';

describe('exit codes', () => {
  const files = {
    'c.yaml': CONTRACT,
    'bad.yaml': 'kind: DataContract',
    'loans.csv': 'id\n',
    'wrong.csv': 'id,fee\n',
    'empty.csv': '',
  };

  test.each([
    [0, 'data validate c.yaml', 'Passed: 2 passed.'],
    [1, 'data validate c.yaml --data wrong.csv', "does not declare 'fee'"],
    [1, 'data validate bad.yaml', "bad.yaml:1: 'apiVersion' is missing"],
    [1, 'data validate c.yaml --asset books', "no asset 'books'"],
    [2, 'data validate c.yaml --input-format xml', ''],
    [2, 'data validate', ''],
    [3, 'data validate missing.yaml', 'there is no file'],
    [3, 'data validate c.yaml --data wrong.csv empty.csv missing.csv', "does not declare 'fee'"],
    [4, 'data validate c.yaml --data wrong.csv empty.csv', "does not declare 'fee'"],
    [0, 'contract validate c.yaml', 'Passed'],
    [1, 'contract validate bad.yaml', 'Invalid'],
  ])('%i for %s', (code, args, text) => {
    const { status, stdout, stderr } = dpb(onDisk(files), args.split(' '));
    expect([status, stdout]).toEqual([code, expect.stringContaining(text)]);
    expect(stderr === '').toBe(code !== 2);
  });

  test.runIf(hasPipes)('130 on a real interrupt', async () => {
    const cwd = onDisk(files);
    execFileSync('mkfifo', [join(cwd, 'pipe.csv')]);
    const child = spawn(process.execPath, [DPB, 'data', 'validate', 'c.yaml', '--json', '--data', 'pipe.csv'], { cwd });
    const output = child.stdout.toArray();
    // Opening a pipe for writing returns once the command has opened it for reading.
    const writer = await open(join(cwd, 'pipe.csv'), 'w');
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([130, null]);
    await writer.close();
    expect(JSON.parse((await output).join(''))).toMatchObject({ passed: false, isComplete: false });
  });
});

test('--json is --output-format json', () => {
  const cwd = onDisk({ 'c.yaml': CONTRACT, 'loans.csv': 'id\n' });
  const { stdout } = dpb(cwd, ['data', 'validate', 'c.yaml', '--json']);
  expect(dpb(cwd, ['data', 'validate', 'c.yaml', '--output-format', 'json']).stdout).toBe(stdout);
  const report = JSON.parse(stdout);
  expect(Object.keys(report)).toEqual(['passed', 'isComplete', 'hasViolations', 'results', 'compilationFindings']);
  expect(report.results[1]).toEqual({
    id: 'loans:loans.csv:order',
    asset: 'loans',
    path: 'loans.csv',
    check: 'order',
    outcome: 'Passed',
    evidence: { expected: { count: 1, entries: ['id'] }, actual: { count: 1, entries: ['id'] } },
    diagnostics: [],
  });
});

test.runIf(hasPipes)('data may come through a pipe', () => {
  const script = 'echo id,title | "$0" "$1" data validate c.yaml --data /dev/stdin';
  const cwd = onDisk({ 'c.yaml': CONTRACT });
  expect(execFileSync('sh', ['-c', script, process.execPath, DPB], { cwd, encoding: 'utf8' })).toContain('Passed');
});

test("the example's source passes its contract", () => {
  expect(dpb(PROJECT_ROOT, ['data', 'validate', 'data-products/sa_jaffle_orders']).status).toBe(0);
});

describe('under a heap of 512 MB', async () => {
  const table = await parquet('range as id from range(1000)');
  const archive = zip({ 'a.csv': 'id,title\n'.repeat(50) }, 'store');
  const withFooter = (...parts: Buffer[]) => Buffer.concat([Buffer.from('PAR1'), parquetEnd(Buffer.concat(parts))]);
  const flushed = (bytes: Buffer) => deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
  /** Inflates to 3 GiB. */
  const bomb = (start: string) => ({
    deflated: Buffer.concat([
      flushed(Buffer.from(start)),
      ...Array(3072).fill(flushed(Buffer.alloc(MIB, 'a'))),
      deflateRawSync(''),
    ]),
    size: start.length + 3072 * MIB,
  });
  const run = (files, ...args: string[]) => {
    const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=512' };
    const { status, stdout, stderr } = dpb(
      onDisk({ 'c.yaml': CONTRACT, ...files }),
      ['data', 'validate', '--json', ...args],
      { env },
    );
    expect(stderr).toBe('');
    return { status, report: JSON.parse(stdout) };
  };

  test.each([
    ['cut.parquet', () => table.subarray(0, -20), 'cut off'],
    ['tiny.parquet', () => 'PAR1', 'cut off'],
    ['garbled.parquet', () => Buffer.from(table).fill(0xff, table.length - 100, table.length - 8), 'footer is damaged'],
    ['lists.parquet', () => withFooter(Buffer.from(`29${'f9ffffff0f'.repeat(20)}`, 'hex')), 'footer is damaged'],
    [
      'crowded.parquet',
      () => withFooter(Buffer.from('49fc8080c007', 'hex'), Buffer.alloc(15 * MIB + 1)),
      'footer is damaged',
    ],
    ['huge-footer.parquet', () => withFooter(Buffer.alloc(16 * MIB + 1)), 'footer is over the limit of 16 MiB'],
    ['nameless.parquet', () => withFooter(Buffer.from('292c480172150200150200290c00', 'hex')), 'footer is damaged'],
    ['encrypted.parquet', () => 'PARE....PARE', 'encrypted'],
    ['cut.zip', () => archive.subarray(0, -30), 'zip file is damaged'],
    ['flipped.zip', () => Buffer.from(archive).fill('x', 100, 101), 'wrong checksum'],
    ['garbled.zip', () => zip({ 'a.csv': { deflated: Buffer.alloc(50, 0xff), size: 99 } }), 'zip file is damaged'],
    ['understated.zip', () => zip({ 'a.csv': { ...bomb('id\n'), size: 99 } }), 'past its stated size'],
    ['cut.csv.gz', () => gzipSync('id,title\n').subarray(0, 14), 'gzip file is damaged'],
    ['endless.csv', () => Buffer.alloc(5 * MIB, 'a'), 'header is over the limit of 4 MiB'],
    ['commas.csv', () => Buffer.alloc(5 * MIB, ','), 'header is over the limit of 4 MiB'],
    ['open-quote.csv', () => `id,"title\n${'1,2\n'.repeat(2 * MIB)}`, 'quote that is never closed'],
    ['short-open-quote.csv', () => 'id,"title\n1,2\n', 'quote that is never closed'],
    ['csv-bomb.zip', () => zip({ 'a.csv': bomb('') }), 'header is over the limit of 4 MiB'],
    ['parquet-bomb.zip', () => zip({ 'a.parquet': bomb('PAR1') }), 'unpack it to disk first'],
  ])('%s is refused', (name, content, message) => {
    const { status, report } = run({ [name]: content() }, 'c.yaml', '--data', name);
    expect([status, messages(report)]).toEqual([3, expect.stringContaining(message)]);
  });

  test.each([
    ['big.json', () => Buffer.alloc(16 * MIB + 1, ' ')],
    ['bomb.zip', () => zip({ 'datapackage.json': bomb('') })],
  ])('the descriptor %s is refused', (name, content) => {
    const { status, report } = run({ [name]: content() }, name);
    expect([status, gist(report)]).toEqual([3, 'unreadable INPUT_TOO_LARGE']);
  });

  test('a header of 4 MiB, all of it delimiters, is still checked', () => {
    const { status, report } = run({ 'loans.csv': `id${','.repeat(4 * MIB - 2)}\n1\n` }, 'c.yaml');
    expect([status, report.results[0].evidence.actual.count]).toEqual([1, 4 * MIB - 1]);
  });
});
