import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { documented } from '#core/testing';
import { AGGREGATE, filesOf, MANIFEST, manifestOf, PRODUCTS, platform, RUNTIME } from './support/platform.js';
import { NX_JSON, workspaceOf } from './support/workspace.js';

const [loans, usage] = ['sa_loans', 'agg_usage'].map(filesOf);
const ALL = 'run-many -t validate';

/** Makes the process of a task edit a file as it starts: after Nx has hashed, before anything is read. */
const EDIT_IN_TASK = `
const { EDIT_FILE, EDIT_TEXT, NX_FORKED_TASK_EXECUTOR } = process.env;
if (NX_FORKED_TASK_EXECUTOR) require('node:fs').writeFileSync(EDIT_FILE, EDIT_TEXT);
`;

test('a task fails if a file changes after it was hashed, and leaves nothing wrong in the cache', async () => {
  const workspace = workspaceOf(platform().write('edit.cjs', EDIT_IN_TASK));
  const editing = (EDIT_FILE: string, EDIT_TEXT: string) => ({
    NODE_OPTIONS: '--require ./edit.cjs',
    EDIT_FILE,
    EDIT_TEXT,
  });
  const valid = workspace.read(loans.product);
  const broken = `${valid}ownr: nobody\n`;

  workspace.write(loans.product, broken);
  const repaired = await workspace.nx('run sa_loans:validate', editing(loans.product, valid));
  expect(repaired).toMatchObject({ ok: false, output: expect.stringContaining('changed after Nx had hashed it') });
  workspace.write(loans.product, broken);
  expect(await workspace.nx('run sa_loans:validate')).toMatchObject({ ok: false, hits: [] });

  workspace.write(loans.product, valid);
  const spoilt = await workspace.nx('run sa_loans:validate', editing(loans.product, broken));
  expect(spoilt).toMatchObject({ ok: false, problems: [expect.stringContaining('ownr')] });

  workspace.write(loans.product, valid);
  const otherRole = workspace.read(loans.port).replace('librarians', 'strangers');
  expect(await workspace.nx('run sa_loans:generate', editing(loans.port, otherRole))).toMatchObject({ ok: false });
  workspace.revert();
  expect(await workspace.nx('run sa_loans:generate')).toMatchObject({ ok: true, ran: ['sa_loans:generate'] });
  expect(workspace.read(loans.pipeline)).not.toContain('strangers');
});

test('validate may follow a task that writes what it reads', async () => {
  const repo = platform().move(MANIFEST, 'parsed.json').remove(usage.properties);
  const parse = { command: `node -e "fs.cpSync('parsed.json', '${MANIFEST}')"` };
  const validate = { dependsOn: ['parse', 'generate'] };
  const workspace = workspaceOf(
    repo.write(`${usage.dir}/project.json`, JSON.stringify({ name: 'agg_usage', targets: { parse, validate } })),
  );
  expect(await workspace.nx('run agg_usage:validate')).toMatchObject({ ok: true, hits: [] });
  expect(await workspace.nx('run agg_usage:validate --exclude-task-dependencies')).toMatchObject({ ok: true });
  workspace.remove(MANIFEST);
  expect(await workspace.nx('run agg_usage:validate --exclude-task-dependencies')).toMatchObject({ ok: false });
});

test('--batch=false gives the same problems and files, and fills the same cache', async () => {
  const workspace = workspaceOf(platform().remove('macros').append(loans.product, 'ownr: nobody\n'));
  const single = await workspace.nx('run-many -t validate generate -p sa_loans agg_fines data-products --batch=false');
  expect(single.problems).toEqual((await workspace.dpb('validate')).problems);
  expect(single).toMatchObject({
    problems: { length: 2 },
    failed: [AGGREGATE, 'sa_loans:generate', 'sa_loans:validate'],
  });
  expect((await workspace.dpb('generate agg_fines --check')).ok).toBe(true);
  const batched = await workspace.nx('run-many -t validate generate -p agg_fines');
  expect(batched.hits).toEqual(['agg_fines:generate', 'agg_fines:validate', RUNTIME]);
});

test('under GitHub Actions, problems and warnings annotate the pull request; --strict fails on a warning', async () => {
  const workspace = workspaceOf(platform().remove('macros').append(loans.product, 'ownr: nobody\n'));
  const { output } = await workspace.nx(ALL, { GITHUB_ACTIONS: 'true' });
  expect(output).toMatch(new RegExp(`^::error file=${loans.product},line=10,`, 'm'));
  expect(output).toMatch(/^::warning file=dbt_project\.yml,/m);
  expect(output.match(/^\S+: .*ownr/gm)).toHaveLength(1);
  workspace.write(loans.product, platform().read(loans.product));
  const warned = await workspace.nx(ALL, { GITHUB_ACTIONS: 'true' });
  expect(warned).toMatchObject({ ok: true, output: expect.stringMatching(/^::warning file=dbt_project\.yml,/m) });
  expect(await workspace.nx(`run ${AGGREGATE} --strict`)).toMatchObject({ failed: [AGGREGATE] });
});

test('a generate whose generate-dbt fails does not run', async () => {
  const workspace = workspaceOf(platform().write(usage.properties, 'version: 2\n'));
  const run = await workspace.nx('run agg_usage:generate');
  expect(run.output).toContain(`${usage.properties} was not generated by datapatchbay`);
  expect([run.ok, fs.existsSync(workspace.path(usage.pipeline))]).toEqual([false, false]);
});

/** Nx's protocol for a self-hosted remote cache. */
async function remoteCache() {
  const stored = new Map<string | undefined, Buffer>();
  const server = createServer(async (request, response) => {
    if (request.method === 'PUT') stored.set(request.url, await buffer(request));
    response
      .writeHead(stored.has(request.url) ? 200 : 404)
      .end(request.method === 'GET' ? stored.get(request.url) : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test("a second clone at another path gets only hits from the first one's remote cache", async () => {
  const env = { NX_SELF_HOSTED_REMOTE_CACHE_SERVER: await remoteCache() };
  const first = workspaceOf(platform(), { env, daemon: true });
  const { ran } = await first.nx('run-many -t validate generate');

  const second = workspaceOf(platform().write(MANIFEST, manifestOf(platform())), { env });
  const uncached = ['data-products:generate-dbt', AGGREGATE];
  expect(await second.nx('run-many -t validate generate')).toMatchObject({
    ok: true,
    ran: uncached,
    hits: ran.filter((task) => !uncached.includes(task)),
  });
  expect(ran).toHaveLength(2 * PRODUCTS.length + 3);
  expect((await second.dpb('generate --check')).ok).toBe(true);
});

test('options rename the targets', async () => {
  const options = { validateTargetName: 'check', generateTargetName: 'emit', generateDbtTargetName: 'emit-dbt' };
  const nxJson = { ...NX_JSON, plugins: [{ plugin: 'datapatchbay/nx', options }] };
  const workspace = workspaceOf(platform().write('nx.json', JSON.stringify(nxJson)));
  const { ok, ran } = await workspace.nx('run-many -t check emit -p agg_usage');
  expect([ok, ran]).toEqual([true, ['agg_usage:check', 'agg_usage:emit', 'data-products:emit-dbt', RUNTIME]]);
});

test('validate-data checks the data files of a product that has contracts, at any depth', async () => {
  const resource = { name: 'scans', path: 'scans.csv', schema: { fields: [{ name: 'id' }, { name: 'phone' }] } };
  const repo = platform()
    .write(`${loans.dir}/sample data/datapackage.json`, JSON.stringify({ name: 'scans', resources: [resource] }))
    .write(`${loans.dir}/sample data/scans.csv`, 'id,phone\n1,555\n');
  const workspace = workspaceOf(repo);
  expect(await workspace.nx('run-many -t validate-data')).toMatchObject({ ok: true, ran: ['sa_loans:validate-data'] });
  workspace.write(`${loans.dir}/sample data/scans.csv`, 'id\n1\n');
  expect(await workspace.nx('run sa_loans:validate-data')).toMatchObject({
    ok: false,
    output: expect.stringContaining('phone'),
  });
});

test("diff fails on a breaking change, against the base of `affected` or its own, with dpb's flags", async () => {
  const workspace = workspaceOf(platform());
  workspace.replace(loans.table, 'name: phone', 'name: mobile');
  workspace.commit();
  const breaking = { failed: ['data-products:diff'], output: expect.stringContaining('phone') };
  const inCi = documented('nx.md', 'npx nx affected').replace('npx nx ', '');
  expect(await workspace.nx(`${inCi} --base=HEAD~1`)).toMatchObject({
    ...breaking,
    failed: expect.arrayContaining(breaking.failed),
  });
  expect(await workspace.nx('run data-products:diff --base=HEAD~1')).toMatchObject(breaking);
  expect(await workspace.nx('run data-products:diff --json')).toMatchObject({
    ok: true,
    output: expect.stringContaining('"ok": true'),
  });
});

/** Two real commands rarely meet in the plugin's process, so this starts both hooks through Nx's own wrapper. */
const TWO_HOOKS = `
const { LoadedNxPlugin } = require('./node_modules/nx/dist/src/project-graph/plugins/loaded-nx-plugin.js');
const plugin = new LoadedNxPlugin(require('datapatchbay/nx'), 'datapatchbay/nx');
const hook = async (id) => {
  const argv = ['node', 'nx', 'affected', '-t', 'validate', '--base=' + id];
  const variables = await plugin.preTasksExecution({ id, argv, workspaceRoot: process.cwd(), nxJsonConfiguration: {} });
  return variables.DPB_NX_BASE;
};
Promise.all(['one', 'two'].map(hook)).then((seen) => console.log(seen.join()));
`;

test('the hooks of two commands at once keep their variables apart', async () => {
  const workspace = workspaceOf(platform(), { env: { NX_ISOLATE_PLUGINS: 'true' } });
  const { dir, env } = workspace;
  await workspace.graph();
  const printed = execFileSync(process.execPath, ['-e', TWO_HOOKS], { cwd: dir, env, encoding: 'utf8' });
  expect(printed).toBe('one,two\n');
});

const AGENT = `
const nx = (name) => require('./node_modules/nx/dist/src/' + name + '.js');
nx('project-graph/project-graph').createProjectGraphAsync().then(async (graph) => {
  const [project, target] = process.argv.slice(2);
  const all = nx('tasks-runner/create-task-graph').createTaskGraph(graph, {}, [project], [target], undefined, { __overrides_unparsed__: [] });
  const task = all.tasks[project + ':' + target];
  const running = await nx('tasks-runner/init-tasks-runner').runDiscreteTasks([task], graph, all, nx('config/configuration').readNxJson(), {});
  const results = (await Promise.all(running)).flat();
  process.exit(Number(results.some(({ status }) => status === 'failure')));
});
`;

test('a task is right when it is started as a distributed agent starts it', async () => {
  const workspace = workspaceOf(platform().write('agent.cjs', AGENT));
  const validate = () => workspace.node('agent.cjs', ['agg_usage', 'validate']);
  expect(await validate()).toMatchObject({ ok: true });
  workspace.write(MANIFEST, manifestOf(platform().append(usage.model, "{{ ref('agg_fines__facts') }}")));
  expect(await validate()).toMatchObject({ ok: false, problems: [expect.stringContaining('agg_fines')] });
});

test('each environment is a configuration of generate, with its own outputs', async () => {
  const workspace = workspaceOf(
    platform().append('datapatchbay.yaml', 'environments:\n  dev:\n    connection: sandpit\n'),
  );
  expect(await workspace.nx('run sa_loans:generate -c dev')).toMatchObject({ ok: true, hits: [] });
  workspace.remove('generated-dev');
  expect(await workspace.nx('run sa_loans:generate -c dev')).toMatchObject({ ok: true, ran: [] });
  expect((await workspace.dpb('generate sa_loans --env dev --check')).ok).toBe(true);
  expect(fs.existsSync(workspace.path('generated'))).toBe(false);
  expect(await workspace.nx('run sa_loans:generate --environment=dev')).toMatchObject({ ok: false });
});

test('the catalog is cached, follows an edit, and replaces no file of the user', async () => {
  const workspace = workspaceOf(platform());
  const [run, task] = [() => workspace.nx('run data-products:catalog'), ['data-products:catalog']];
  expect(await run()).toMatchObject({ ok: true, ran: task });
  workspace.remove('catalog');
  expect(await run()).toMatchObject({ ok: true, hits: task });
  expect(workspace.read('catalog/catalog.json')).toContain('First wording');
  workspace.replace(loans.table, 'First wording', 'Second wording');
  await run();
  expect(workspace.read('catalog/catalog.json')).toContain('Second wording');
  workspace.write('catalog/index.html', 'mine');
  expect(await run()).toMatchObject({ failed: task });
  expect(workspace.read('catalog/index.html')).toBe('mine');
});
