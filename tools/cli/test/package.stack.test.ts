import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { documented, PROJECT_ROOT, projectFiles, scratchDir, TestRepo } from '#core/testing';
import { pythonEnvironment } from '../../stack/src/python.js';
import { followTutorial, tutorialSteps } from './support/tutorial.js';

// Nothing of this checkout, or of an npm, Nx or CI run around the test, may reach the installs.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_(?!config_(registry|cache|userconfig))|NX_(?!NO_CLOUD)|BASH_ENV|GITHUB_|GIT_|CI$|NODE_(ENV|PATH)|FORCE_COLOR)/.test(
          name,
        ),
    ),
  ),
  PATH: process.env.PATH?.split(path.delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(path.delimiter),
  NX_DAEMON: 'false',
  NO_COLOR: '1',
  npm_config_audit: 'false',
  npm_config_prefer_offline: 'true',
};

function shellIn(cwd: string) {
  return (script: string) => {
    const { status, stdout, stderr } = spawnSync(
      'bash',
      ['--norc', '-ec', `PATH="$PWD/node_modules/.bin:$PATH"\n${script}`],
      {
        cwd,
        env,
        encoding: 'utf8',
      },
    );
    expect(status, `${script}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };
}

const PRIVATE_PACKAGE = { 'package.json': '{ "name": "platform", "private": true, "type": "module" }\n' };
const TWO_PRODUCTS = `dpb init
dpb new --name orders --kind source-aligned --owner "Shop team"
dpb new --name sales --kind aggregate --owner "Finance team"
dpb connect sales sa_orders`;

// Packing builds, so it is done in a copy: other tests are using this checkout's dist/.
const clone = fs.mkdtempSync(path.join(tmpdir(), 'dpb-clone-'));
let tarball: string;

beforeAll(() => {
  const inClone = shellIn(projectFiles().toDisk(clone));
  inClone(
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Copy',
  );
  fs.symlinkSync(`${PROJECT_ROOT}node_modules`, path.join(clone, 'node_modules'));
  tarball = path.join(clone, inClone('npm pack --silent').trim());
});

afterAll(() => fs.rmSync(clone, { recursive: true, force: true }));

test('the package holds no tests and no example', () => {
  const files = shellIn(clone)(`tar -tzf '${tarball}'`).trim().split('\n');
  expect(files).toContain('package/dist/schemas/table.json');
  expect(
    files.filter((file) => /\/test\/|\.test\.|data-products|datapatchbay\.yaml|dbt_project|manifest\.json/.test(file)),
  ).toEqual([]);
});

test('the whole tutorial, from the tarball', async () => {
  const dir = scratchDir();
  fs.copyFileSync(tarball, path.join(dir, path.basename(tarball)));
  followTutorial(dir, tutorialSteps(), {
    ...env,
    PATH: `${await pythonEnvironment('dbt')}${path.delimiter}${env.PATH}`,
  });
});

test('from a git URL, with no hand edit', () => {
  const run = shellIn(new TestRepo(PRIVATE_PACKAGE).toDisk());
  run(`git init -q && npm install --save-dev 'git+${pathToFileURL(clone)}' nx@24 @nx/devkit@24\n${TWO_PRODUCTS}`);
  run('nx run-many -t validate generate catalog');
  expect(run('LC_ALL=C ls generated')).toBe('_dpb\nagg_sales.py\nsa_orders.py\n');
  expect(run('cat catalog/data.js')).toContain('Shop team');
});

test('without Nx, dpb works and the types resolve', () => {
  const user = `import { type Report, validate } from 'datapatchbay';
import type { Integration } from 'datapatchbay/plugin';
const report: Report = await validate('.');
// @ts-expect-error: were the types any, this would pass
export const wrong: [Integration, number] = [{ orchestrators: [] }, report.ok];
// @ts-expect-error: likewise
export const wrongToo: Integration = { orchestrators: [{}] };
console.log(report.dataproducts_checked);
`;
  const dir = new TestRepo({ ...PRIVATE_PACKAGE, 'user.ts': user }).toDisk();
  const run = shellIn(dir);
  run(`npm install --save-dev '${tarball}' @types/node@20\n${TWO_PRODUCTS}\ndpb validate\ndpb generate\ndpb catalog`);
  expect(fs.existsSync(path.join(dir, 'node_modules/nx'))).toBe(false);
  run(`'${PROJECT_ROOT}node_modules/.bin/tsc' --strict --module nodenext --target es2023 --types node user.ts`);
  expect(run('node user.js')).toBe('2\n');
});

test('nx add, in a workspace that has other projects', () => {
  const web = { name: 'web', targets: { validate: { command: 'echo web is fine' } } };
  const nxJson = '{\n  // Ours.\n  "neverConnectToCloud": true,\n  "analytics": false\n}\n';
  const run = shellIn(
    new TestRepo({ ...PRIVATE_PACKAGE, 'nx.json': nxJson, 'apps/web/project.json': JSON.stringify(web) }).toDisk(),
  );
  run(`git init -q && npm install --save-dev nx@24 @nx/devkit@24
nx add 'datapatchbay@file:${tarball}'
${documented('cli.md', 'nx g datapatchbay:init')}
${documented('cli.md', 'nx g datapatchbay:product')}
nx g datapatchbay:product sales --kind aggregate --owner "Finance team"
${documented('cli.md', 'nx g datapatchbay:connect')} --pii`);
  expect(run('nx run-many -t validate generate')).toContain('for 4 projects');
  expect(run('cat nx.json')).toContain('// Ours.');
  expect(run('dpb describe orders')).toMatch(/PII readers +product agg_sales/);
});
