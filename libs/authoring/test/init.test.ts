import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { init } from '#authoring';
import { diskTree } from '#core';
import { dpb, libraryRepo, PROJECT_ROOT, TestRepo } from '#core/testing';
import { author } from './support.js';

const EVERYTHING = { dbt: true, github: true };

test('makes an empty folder a valid repo, and a second time changes nothing', () => {
  const repo = new TestRepo({});
  author(repo, init, EVERYTHING);
  expect(repo.found()).toEqual([]);
  expect(repo.open().root.dbt.profilesDir.value).toBe('.');
  expect(JSON.parse(repo.read('nx.json')).plugins).toEqual(['datapatchbay/nx']);
  expect(author(repo, init, EVERYTHING).changes.write).toEqual([]);
});

test('only adds to the files that are there', () => {
  const before = {
    'datapatchbay.yml': '# ours\r\nschema_version:   1\r\nproducts_dir: teams # all of them\r\noutput_dir: dags\r\n',
    '.gitignore': '# ours\r\n/node_modules\r\n!dags/',
    'nx.json': '{\n    // ours\n    "plugins": [\n        "@nx/js" /* first */\n    ]\n}',
    '.vscode/settings.json': '{\n\t"yaml.schemas": { "other.json": "*.other" }, // ours\n}\n',
    '.github/workflows/datapatchbay.yml': 'ours',
  };
  const repo = new TestRepo(before);
  const { created } = author(repo, init, EVERYTHING);
  for (const [file, text] of Object.entries(before)) {
    const everyCharacterInOrder = [...repo.read(file)].reduce((kept, next) => kept + Number(next === text[kept]), 0);
    expect(everyCharacterInOrder, file).toBe(text.length);
  }
  expect(created).not.toContain('datapatchbay.yaml');
  expect(repo.read('.gitignore').match(/node_modules|dags|(?<!\r)\n/g)).toEqual(['node_modules', 'dags']);
  expect(repo.read('.vscode/settings.json')).toContain('"teams/*/dataproduct.{yaml,yml}"');
  expect(repo.read('nx.json')).toContain('"@nx/js", /* first */\n        "datapatchbay/nx"\n');
  expect(repo.read('.github/workflows/datapatchbay.yml')).toBe('ours');
  expect(author(repo, init, EVERYTHING).changes.write).toEqual([]);
});

test('gives git a file to keep in a products_dir that is missing or empty', () => {
  const repo = new TestRepo({ 'datapatchbay.yaml': 'schema_version: 1\nproducts_dir: teams\n' });
  const dir = repo.toDisk();
  mkdirSync(`${dir}/teams`);
  expect(init(dir, diskTree(dir)).created).toContain('teams/.gitkeep');
  expect(author(repo, init).created).toContain('teams/.gitkeep');
  expect(repo.found()).toEqual([]);
});

test('does not ignore an output folder that holds hand-written files', () => {
  const ignored = (repo: TestRepo) => author(repo, init) && repo.read('.gitignore');
  expect(ignored(libraryRepo().generate())).toContain('/generated/');
  expect(ignored(libraryRepo().write('generated/ours.py', ''))).not.toContain('generated');
});

test("the profile is the example's, which the stack tests run on both warehouses", () => {
  const repo = new TestRepo({});
  author(repo, init, { dbt: true });
  const example = readFileSync(`${PROJECT_ROOT}profiles.yml`, 'utf8').replaceAll('\r\n', '\n');
  expect(repo.read('profiles.yml')).toBe(example.replace('jaffle_shop:', 'platform_products:'));
});

test('pipelines use the profile that lies beside an existing dbt project, unless the root file names another', () => {
  const folderAfterInit = (root: string) => {
    const repo = new TestRepo({ 'dbt_project.yml': 'name: shop\n', 'profiles.yml': '', 'datapatchbay.yaml': root });
    author(repo, init, { dbt: true });
    return repo.open().root.dbt.profilesDir.value;
  };
  expect(folderAfterInit('schema_version: 1\n')).toBe('.');
  expect(folderAfterInit('schema_version: 1\ndbt: { profiles_dir: /etc/dbt }\n')).toBe('/etc/dbt');
});

test('sees a plugin that is listed with options', () => {
  const repo = libraryRepo().write('nx.json', '{ "plugins": [{ "plugin": "datapatchbay/nx", "options": {} }] }');
  author(repo, init);
  expect(JSON.parse(repo.read('nx.json')).plugins).toHaveLength(1);
});

test("leaves an existing dbt project its profile and its own schema macro, and says how to call dpb's", () => {
  const project = { 'dbt_project.yml': 'name: shop\nprofile: shop\nmacro-paths: [jinja]\n' };
  const { created, notes } = author(new TestRepo(project), init, { dbt: true });
  expect(created).toContain('jinja/generate_schema_name.sql');
  expect(created).not.toContain('profiles.yml');
  expect(notes).toEqual([]);
  const withMacro = new TestRepo({
    ...project,
    'jinja/names.sql': '{% macro generate_schema_name(a, b) %}{% endmacro %}',
  });
  const kept = author(withMacro, init, { dbt: true });
  expect(kept.created.filter((file) => file.startsWith('jinja'))).toEqual(['jinja/datapatchbay.sql']);
  expect(kept.notes).toEqual([expect.stringContaining('dpb_schema_name')]);
});

test('adds the schema macro wherever validate would ask for it', () => {
  const repo = new TestRepo({ 'macros/ours.sql': '{% macro our_generate_schema_name(a, b) %}{% endmacro %}' });
  expect(author(repo, init, { dbt: true }).created).toContain('macros/generate_schema_name.sql');
});

test('takes a warehouse and an orchestrator, but never over those of an existing root file', () => {
  const repo = new TestRepo({});
  expect(() => author(repo, init, { warehouse: 'duck' })).toThrow(/did you mean 'duckdb'/);
  author(repo, init, { warehouse: 'duckdb', orchestrator: 'local' });
  expect(author(repo, init, { warehouse: 'postgres' }).notes).toEqual([expect.stringContaining('was kept')]);
  expect(repo.open().root).toMatchObject({ warehouse: { value: 'duckdb' }, orchestrator: { value: 'local' } });
});

test('refuses a file that it cannot understand', () => {
  expect(() => author(new TestRepo({ 'nx.json': '{ "plugins": [' }), init)).toThrow(/nx.json.*syntax error/);
  expect(() => author(new TestRepo({ 'datapatchbay.yaml': 'a: [' }), init)).toThrow(/datapatchbay.yaml:1/);
});

test.each(['init --github', 'upgrade'])('dpb %s in a subfolder of an Nx workspace joins that workspace', (command) => {
  const files = { '.git/HEAD': '', 'nx.json': '{}', 'pnpm-lock.yaml': '', 'node_modules/nx/package.json': '{}' };
  const top = new TestRepo({ ...files, 'data/eu/datapatchbay.yaml': 'schema_version: 1\n' }).toDisk();
  const { stdout } = dpb(`${top}/data/eu`, command.split(' '));
  expect(stdout).toContain('updated ../../nx.json');
  expect(JSON.parse(readFileSync(`${top}/nx.json`, 'utf8'))).toMatchObject({
    plugins: ['datapatchbay/nx'],
    targetDefaults: { 'datapatchbay:task': {} },
  });
  expect(existsSync(`${top}/data/eu/nx.json`)).toBe(false);
  if (command === 'upgrade') return;
  expect(stdout).not.toContain('devDependencies');
  expect(readFileSync(`${top}/.github/workflows/datapatchbay.yml`, 'utf8')).toContain('pnpm exec nx affected');
});

test('the workflow of a repo in a subfolder is at the top of the checkout, beside those of other repos', () => {
  const top = new TestRepo({ '.git/HEAD': '', "our team's/data/.keep": '', 'other/.keep': '' }).toDisk();
  for (const folder of ["our team's/data", 'other', 'other', "our team's/data"]) {
    expect(dpb(`${top}/${folder}`, ['init', '--github']).status).toBe(0);
  }
  expect(readdirSync(`${top}/.github/workflows`).sort()).toEqual(['datapatchbay-other.yml', 'datapatchbay.yml']);
  expect(existsSync(`${top}/other/.github`)).toBe(false);
  const { defaults, steps } = parse(readFileSync(`${top}/.github/workflows/datapatchbay.yml`, 'utf8')).jobs.contracts;
  expect(defaults.run['working-directory']).toBe("our team's/data");
  expect(steps.map((step) => step.if)).toContain("hashFiles('our team''s/data/dbt_project.yml') != ''");
  expect(steps.map((step) => step.with?.path)).toContain("our team's/data/.dpb/cache");
});
