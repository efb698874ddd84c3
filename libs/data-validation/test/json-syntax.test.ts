import { expect, test } from 'vitest';
import { validateData } from '#data-validation';
import { dataPackage, gist, onDisk, resource } from './support.js';

const CLEAN = dataPackage(resource('t', ['id'], { homepage: 'https://example.com/*', dialect: { delimiter: ';' } }));
const check = (text: string) => validateData(onDisk({ 'datapackage.json': text, 't.csv': 'id;extra\n' }));

test.each([
  `// by hand\n${CLEAN}`,
  CLEAN.replace('"dialect"', '// ours\n"dialect"'),
  CLEAN.replace('"dialect"', '/* ours,\r\n really */ "dialect"'),
  CLEAN.replace('";"', '";",'),
])('comments and a last comma change nothing (%#)', async (text) => {
  expect(await check(text)).toEqual(await check(CLEAN));
});

test.each([
  [CLEAN.replace('"t",', '"t"'), 5, 'a comma is missing'],
  [CLEAN.replace('t.csv', 'data\\d.csv'), 5, 'backslash'],
  [CLEAN.slice(0, -1), 19, 'never closed'],
  [`${CLEAN}\n}`, 20, 'follows the end'],
])('a fault is described as JSON, at its line (%#)', async (text, line, cause) => {
  expect((await check(text)).compilationFindings).toMatchObject([
    { line, message: expect.stringMatching(`not valid JSON.*${cause}`) },
  ]);
});

test.each([`{"k":[${'1,'.repeat(3e6)}1]}`, `{"k":${'['.repeat(1e5)}`])(
  'a descriptor past a limit is unreadable (%#)',
  async (text) => {
    expect(gist(await check(text))).toBe('unreadable INPUT_TOO_LARGE');
  },
);
