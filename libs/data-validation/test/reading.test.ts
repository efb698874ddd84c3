import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { formatDataReport, validateData } from '#data-validation';
import { parquet } from './parquet-files.js';
import {
  check,
  custom,
  dataPackage,
  gist,
  gistOf,
  local,
  messages,
  object,
  odcs,
  onDisk,
  resource,
  tableFile,
  zip,
} from './support.js';

const at = (path: string, more = {}) => odcs([object('loans', ['id!', 'größe!'])], [local(path, more)]);
const packaged = (more = {}, fields = ['id', 'größe']) => dataPackage(resource('loans', fields, more));
const CLEAN = 'id,größe\n1,2\n';
const paths = (report) => [...new Set(report.results.map(({ path }) => path))];
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const latin1 = (text: string) => Buffer.from(text, 'latin1');

describe('paths', () => {
  const files = {
    'in (1)/loans-1.csv': CLEAN,
    'in (1)/loans-2.csv': 'id',
    'in (1)/deep/loans-3.csv': CLEAN,
    'in (1)/books-1.csv': '',
  };

  test.each([
    ['in (1)/{model}-1.csv', ['in (1)/loans-1.csv']],
    ['in (1)/{model}-*.csv', ['in (1)/loans-1.csv', 'in (1)/loans-2.csv']],
    ['*/loans-[13].cs?', ['in (1)/loans-1.csv']],
    ['**/loans-3.*', ['in (1)/deep/loans-3.csv']],
  ])('%s is relative to the contract, on disk and in a zip', async (pattern, expected) => {
    expect(paths(await check(at(pattern), files))).toEqual(expected);
    const dir = onDisk({ 'a.zip': zip({ 'contract.yaml': at(pattern), ...files }) });
    expect(paths(await validateData(join(dir, 'a.zip')))).toEqual(expected);
  });

  test('a file whose name looks like a glob is that file', async () => {
    expect(await gistOf(at('a[1].csv'), { 'a[1].csv': CLEAN, 'a1.csv': 'x' })).toBe('passed');
  });

  test.each(['missing.csv', 'missing/*.csv'])('%s cannot be read', async (path) => {
    expect(await gistOf(at(path), files)).toBe('unreadable INPUT_UNREADABLE');
  });

  test('a path that only exists from the working directory says so', async () => {
    expect(messages(await check(at('package.json', { format: 'csv' })))).toContain('relative to the contract');
  });

  test("a file of --data has its extension's format, or else the declared one", async () => {
    const contract = at('a.csv', { format: 'csv', delimiter: ',' });
    const byHand = (name: string) => gistOf(contract, { [name]: CLEAN }, { data: [name] });
    expect(await byHand('loans.2027-01-01')).toBe('passed');
    expect(await byHand('loans.json')).toBe('incomplete FORMAT_UNSUPPORTED');
  });

  test("a server's path may hold variables", async () => {
    const variable = (text: string) => at(`$\{${text}}.csv`);
    vi.stubEnv('LOANS_FILE', 'a');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await gistOf(variable('LOANS_FILE:-b'), { 'a.csv': CLEAN })).toBe('passed');
    expect(await gistOf(variable('LOANS_UNSET:-b'), { 'b.csv': CLEAN })).toBe('passed');
    expect(await gistOf(variable('LOANS_UNSET'))).toBe('incomplete BINDING_MISSING');
  });

  test('each part of a resource is checked', async () => {
    const report = await check(packaged({ path: ['a.csv', 'b.csv'] }), { 'a.csv': CLEAN, 'b.csv': 'größe,id' });
    expect(report.results.map(({ outcome }) => outcome)).toEqual(['Passed', 'Passed', 'Passed', 'Failed']);
  });

  test.each(['../a.csv', 'd/../../a.csv', '..\\a.csv', '/a.csv', 'C:/a.csv', 'file:///a.csv'])(
    'a package may not name %s',
    async (path) => {
      expect(await gistOf(packaged({ path }))).toBe('invalid CONTRACT_INVALID');
      expect(await gistOf(packaged({ schema: path }))).toBe('invalid CONTRACT_INVALID');
    },
  );

  test('a package may not leave its folder through a link, and an ODCS contract may leave it', async () => {
    const dir = onDisk({
      'p/datapackage.json': packaged(),
      'p/a.odcs.yaml': at('../outside.csv'),
      'outside.csv': CLEAN,
    });
    symlinkSync('../outside.csv', join(dir, 'p/loans.csv'));
    expect(gist(await validateData(join(dir, 'p/datapackage.json')))).toBe('unreadable PATH_LEAVES_FOLDER');
    expect(gist(await validateData(join(dir, 'p/a.odcs.yaml')))).toBe('passed');
  });

  test('a zip entry may not leave its folder', async () => {
    expect(await gistOf(at('a.zip'), { 'a.zip': zip({ '../a.csv': CLEAN }) })).toBe('unreadable PATH_LEAVES_FOLDER');
    const dir = onDisk({ 'a.zip': zip({ 'p/contract.yaml': at('../a.csv'), 'a.csv': CLEAN }) });
    expect(gist(await validateData(join(dir, 'a.zip')))).toBe('unreadable PATH_LEAVES_FOLDER');
  });
});

describe('packing', async () => {
  const table = await parquet('1 as id, 2 as "größe"');

  test.each([
    ['a.tsv', 'id\tgröße'],
    ['a.psv', 'id|größe'],
    ['a.CSV', CLEAN],
    ['a.txt', CLEAN],
    ['a.tsv.gz', gzipSync('id\tgröße')],
    ['a.csv', gzipSync(CLEAN)],
    ['a.zip', zip({ 'größe.tsv': 'id\tgröße', 'README.md': '', '__MACOSX/._a.csv': '' })],
    ['a.parquet', table],
    ['part-0', table],
    ['a.parquet.gz', gzipSync(table)],
    ['deflated.zip', zip({ 'a.parquet': table })],
    ['stored.zip', zip({ 'a.parquet': table }, 'store')],
  ])('%s is read, also inside a zipped package', async (path, content) => {
    expect(await gistOf(packaged({ path }), { [path]: content })).toBe('passed');
    const dir = onDisk({ 'p.zip': zip({ 'datapackage.json': packaged({ path }), [path]: content }) });
    expect(gist(await validateData(join(dir, 'p.zip')))).toBe('passed');
  });

  test('each table in a zip gets results of its own, unless innerpath names one', async () => {
    const files = { 'a.zip': zip({ 'a.csv': CLEAN, 'b.csv': 'id' }) };
    expect(paths(await check(packaged({ path: 'a.zip' }), files))).toEqual(['a.zip!/a.csv', 'a.zip!/b.csv']);
    expect(await gistOf(packaged({ path: 'a.zip', innerpath: 'a.csv' }), files)).toBe('passed');
  });

  test.each([
    ['a.csv', table, 'this is a Parquet file'],
    ['a.parquet', CLEAN, 'not a Parquet file'],
    ['a.csv', zip({ '[Content_Types].xml': '', 'xl/workbook.xml': '' }), "'xlsx' is not supported"],
  ])('%s with other content says so', async (path, content, message) => {
    const report = await check(at(path), { [path]: content });
    expect([report.isComplete, messages(report)]).toEqual([false, expect.stringContaining(message)]);
  });
});

describe('the declared dialect and encoding', () => {
  test.each([
    [{ delimiter: ';' }, 'a;b,c\n', ['a', 'b,c']],
    [{ delimiter: '||' }, 'a||b|c\n', ['a', 'b|c']],
    [{ quoteChar: "'" }, `'a,''b',"c\n`, ["a,'b", '"c']],
    [{}, '"a ""b""",5" disk\n', ['a "b"', '5" disk']],
    [{ escapeChar: '\\', doubleQuote: false }, 'a\\,b,"c\\"d",e\\\\\n', ['a,b', 'c"d', 'e\\']],
    [{ skipInitialSpace: true }, 'a,  "b,c", d\n', ['a', 'b,c', 'd']],
    [{ lineTerminator: '~~' }, 'a,b\nc~~1,2~~', ['a', 'b\nc']],
    [{ lineTerminator: '\r\n' }, 'a,b\n1,2\n', ['a', 'b']],
    [{ lineTerminator: '\n' }, 'a,b\r\n1,2\r\n', ['a', 'b']],
    [{ lineTerminator: '\n' }, 'a,b\r1,2\r', ['a', 'b']],
    [{ commentChar: '#' }, '# it"s\n#\na,#b\n', ['a', '#b']],
    [{ commentChar: '//', headerRows: [2] }, '// note\na,b\n1,2\n', ['a', 'b']],
    [{ commentRows: [1, 2] }, 'x\ny\na,b\n1,2\n', ['a', 'b']],
    [{ headerRows: [3] }, 'Title\n\na,b\n', ['a', 'b']],
    [{ headerRows: [1, 2] }, 'fruit\nid,name\n', ['fruit id', 'fruit name']],
    [{ headerRows: [1, 2], headerJoin: '_' }, ',a,,b\nid,x,y,\n', ['id', 'a_x', 'a_y', 'b']],
  ])('%j reads %j', async (dialect, text, names) => {
    expect(await gistOf(packaged({ dialect }, names), { 'loans.csv': text })).toBe('passed');
  });

  test.each([
    ['windows-1252', latin1('\x80,größe')],
    ['utf-8-sig', '\ufeff€,größe'],
    ['UTF-16', utf16('€,größe')],
    ['utf_16_be', utf16('€,größe').swap16()],
    ['latin-1', '\ufeff€,größe'],
  ])('%s', async (encoding, content) => {
    expect(await gistOf(packaged({ encoding }, ['€', 'größe']), { 'loans.csv': content })).toBe('passed');
  });

  test('an ODCS server declares them itself, or in custom properties', async () => {
    const files = { 'a.csv': latin1("'id':größe~1:2") };
    const settings = { delimiter: ':', quoteChar: "'", lineTerminator: '~', encoding: 'latin1' };
    expect(await gistOf(at('a.csv', custom(settings, 'packata')), files)).toBe('passed');
    expect(await gistOf(at('a.csv', { type: 'custom', ...settings }), files)).toBe('passed');
  });

  test('what follows the header does not matter', async () => {
    expect(
      await gistOf(packaged(), { 'loans.csv': Buffer.concat([Buffer.from('id,größe\n"open,'), latin1('\xff\0')]) }),
    ).toBe('passed');
  });

  test('a header may cross the end of any read', async () => {
    for (const length of [32_764, 32_765, 32_766, 32_767, 32_768, 200_000]) {
      const name = 'x'.repeat(length);
      expect(await gistOf(packaged({}, [name, 'ö']), { 'loans.csv': `${name},ö\r\n1,2` })).toBe('passed');
    }
  });
});

describe('with no delimiter declared', () => {
  test.each([';', '|', '\t'])(
    'ODCS and table files take %j where it is the only one, and say so',
    async (delimiter) => {
      const files = { 'a.csv': `"id"${delimiter}größe\n1,5${delimiter}2\n` };
      expect(formatDataReport(await check(at('a.csv'), files))).toMatch(/read with .* as delimiter[\s\S]*\nPassed/);
      expect(await gistOf(tableFile('id:text', 'größe:text'), files, { data: ['a.csv'] })).toBe(
        'passed DELIMITER_DETECTED',
      );
    },
  );

  test('a delimiter inside quotes does not count', async () => {
    expect(await gistOf(odcs([object('a', ['id', 'x,y'])]), { 'a.csv': 'id;"x,y"' })).toBe('passed DELIMITER_DETECTED');
    expect(await gistOf(odcs([object('a', ['x;y'])]), { 'a.csv': '"x;y"' })).toBe('passed');
  });

  test("the extension's wins where the header holds it, and two others are no choice", async () => {
    expect(await gistOf(odcs([object('a', ['id', 'x;y'])]), { 'a.csv': 'id,x;y' })).toBe('passed');
    expect(await gistOf(at('a.csv'), { 'a.csv': 'id;größe;a|b' })).toMatch(/^violations .*CAUSE_DELIMITER/);
  });

  test('a declared one is never overruled', async () => {
    expect(await gistOf(at('a.csv', custom({ delimiter: ',' })), { 'a.csv': 'id;größe' })).toMatch(
      /^violations .*CAUSE_DELIMITER/,
    );
  });
});

describe('files as spreadsheets and other tools save them', () => {
  test.each([
    ['a UTF-8 byte-order mark', `\ufeff"id",größe\r\n`, 'passed', 'passed'],
    ['UTF-16', utf16(`\ufeff${CLEAN}`), 'passed', 'passed'],
    ['UTF-16, big-endian', utf16(`\ufeff${CLEAN}`).swap16(), 'passed', 'passed'],
    ['UTF-16 without a mark', utf16(CLEAN), 'if it is UTF-16', 'if it is UTF-16'],
    ['Windows-1252', latin1(CLEAN), 'Windows-1252', 'Windows-1252'],
    ['decomposed accents', CLEAN.normalize('NFD'), 'NFC or NFD', 'NFC or NFD'],
    ['semicolons', 'id;größe\n', 'passed', "delimiter seems to be ';'"],
    ['quoted names and semicolons', '"id";"größe"\n', 'passed', "delimiter seems to be ';'"],
    ['a sep= line', 'sep=;\r\nid;größe\r\n', 'passed', "Excel's 'sep=;'"],
    ['a line break after a quoted name', '"id\n",größe\n', 'line breaks', 'line breaks'],
    ['a title row', `Loans in May,\n${CLEAN}`, 'a title row or blank line', 'a title row or blank line'],
    ['two title rows', `Loans\nMay\n\n${CLEAN}`, 'title row', 'title row'],
    ['a blank first line', `\n${CLEAN}`, 'blank line is above', 'blank line is above'],
    ['trailing empty columns', 'id,größe,,\n', 'ends in empty columns', 'ends in empty columns'],
    ['spaces', 'id, größe\u00a0\n', 'only in spaces', 'only in spaces'],
    ['a space before a quote', '"id", "größe"\n', 'only in quotes', 'only in quotes'],
    ['other letter case', 'ID,Größe\n', 'only in letter case', 'only in letter case'],
    ['each line in quotes', '"id,größe"\n', 'inside one pair of quotes', 'inside one pair of quotes'],
  ])('%s', async (_, content, underOdcs, underPackage) => {
    for (const [contract, expected] of [
      [at('loans.csv'), underOdcs],
      [packaged(), underPackage],
    ]) {
      const report = await check(contract, { 'loans.csv': content });
      expect(report.passed).toBe(expected === 'passed');
      if (!report.passed) expect(messages(report)).toContain(expected);
    }
  });

  test('a quoted name may hold a line break', async () => {
    expect(await gistOf(packaged({}, ['id', 'due\ndate']), { 'loans.csv': 'id,"due\ndate"\n1,2\n' })).toBe('passed');
  });

  test('the record under the header is never shown', async () => {
    expect(JSON.stringify(await check(packaged(), { 'loans.csv': 'Title\nid,secret\n' }))).not.toContain('secret');
  });
});
