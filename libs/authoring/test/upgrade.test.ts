import { existsSync, readFileSync } from 'node:fs';
import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { init, upgrade } from '#authoring';
import { dpb, TestRepo } from '#core/testing';
import { author } from './support.js';

/** What `dpb init --dbt --github`, two `dpb new`, `dpb connect` and `dpb generate` of the first release wrote. */
const RELEASED = JSON.parse(readFileSync(new URL('fixtures/released-repo.json', import.meta.url), 'utf8'));
const OWNED = ['macros/generate_schema_name.sql', 'profiles.yml', '.github/workflows/datapatchbay.yml'];

const rulesIn = (repo: TestRepo) => repo.problems().map(({ rule }) => rule);

function writtenToday(file: string) {
  const repo = new TestRepo({ 'datapatchbay.yaml': RELEASED['datapatchbay.yaml'] });
  author(repo, init, { dbt: true, github: true });
  return repo.read(file).replace('platform_products', 'shop_products');
}

test('without an upgrade, one generate leaves only a warning and the missing manifest', () => {
  const repo = new TestRepo(RELEASED).generate();
  expect(rulesIn(repo).sort()).toEqual(['dbt-manifest', 'dbt-schema-unmanaged']);
  for (const file of OWNED) expect(repo.read(file)).toBe(RELEASED[file]);
});

test('replaces what the release wrote, and a second time changes nothing', () => {
  const repo = new TestRepo(RELEASED);
  expect(author(repo, upgrade).manual).toEqual([]);
  for (const file of OWNED) expect(repo.read(file)).toBe(writtenToday(file));
  expect(rulesIn(repo)).toEqual(['dbt-manifest']);
  expect(author(repo, upgrade)).toMatchObject({ changes: { write: [] }, notes: [], manual: [] });
});

test('adds what .gitignore and nx.json lack', () => {
  const repo = new TestRepo(RELEASED).append('datapatchbay.yaml', 'environments: { dev: {} }\n').write('nx.json', '{}');
  author(repo, upgrade);
  expect(repo.read('.gitignore')).toBe(`${RELEASED['.gitignore']}/generated-dev/\n/catalog/\n`);
  expect(repo.read('nx.json')).toContain('datapatchbay/nx');
});

test('a byte-order mark and CRLF are no edits, and are kept', () => {
  const asSaved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const repo = new TestRepo(RELEASED);
  for (const file of OWNED) repo.write(file, asSaved(RELEASED[file]));
  expect(author(repo, upgrade).manual).toEqual([]);
  for (const file of OWNED) expect(repo.read(file)).toBe(asSaved(writtenToday(file)));
});

test.each(OWNED)('keeps an edited %s, and shows the change until it is made', (file) => {
  const edit = file.endsWith('.sql') ? '{# ours #}\n' : '# ours\n';
  const repo = new TestRepo(RELEASED).write(file, edit + RELEASED[file]);
  const { manual } = author(repo, upgrade);
  expect(repo.read(file)).toBe(edit + RELEASED[file]);
  expect(manual.map((change) => change.file)).toEqual([file]);
  repo.write(file, applyPatch(repo.read(file), manual[0].diff) || '');
  expect(repo.read(file)).toBe(edit + writtenToday(file));
  expect(author(repo, upgrade).manual).toEqual([]);
});

test("leaves the user's own profile alone, and adds no file that the repo did without", () => {
  const repo = new TestRepo(RELEASED).write('profiles.yml', 'ours: {}\n').remove('.github').remove('nx.json');
  const { created, manual } = author(repo, upgrade);
  expect([created, manual, repo.read('profiles.yml')]).toEqual([['macros/datapatchbay.sql'], [], 'ours: {}\n']);
});

test('a workflow in a subfolder gets one at the top of the checkout', () => {
  const top = new TestRepo({ '.git/HEAD': '' }).toDisk();
  const { stdout } = dpb(new TestRepo(RELEASED).toDisk(`${top}/shop`), ['upgrade', '--json']);
  expect(JSON.parse(stdout).created).toContain(`../${OWNED[2]}`);
  expect(readFileSync(`${top}/${OWNED[2]}`, 'utf8')).toContain('working-directory: shop\n');
  expect(existsSync(`${top}/shop/${OWNED[2]}`)).toBe(true);
});
