import { createHash } from 'node:crypto';
import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pythonEnvironment } from '../src/python.js';
import { orchestrate, query } from './support/orchestrators.js';
import { run } from './support/processes.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';

async function repoOf(name, orchestrator = 'local') {
  const orders = builtFrom(`sa_${name}_private`, 'orders', 'select 1 as id');
  const repo = scratchRepo({
    'datapatchbay.yaml': { orchestrator, warehouse: 'duckdb' },
    ...product(name, { tables: { orders } }),
  });
  await repo.generate();
  return repo;
}

async function python(repo, ...args) {
  const env = { DPB_CONNECTION_WAREHOUSE: `duckdb:${repo.path('shop.duckdb')}` };
  return run(join(await pythonEnvironment('dbt'), 'python'), args, { cwd: repo.root, env });
}

test('a pipeline refuses a run-time that has changed or is incomplete, but not other line ends', async () => {
  const repo = await repoOf('shop');
  const refusal = { status: 1, output: expect.stringContaining('run `dpb generate` again') };
  const file = 'generated/_dpb/run.py';
  const text = repo.read(file);
  repo.write({ [file]: `${text}OF_ANOTHER_RELEASE = True\n` });
  expect(await python(repo, 'generated/sa_shop.py')).toMatchObject(refusal);
  rmSync(repo.path(file));
  expect(await python(repo, 'generated/sa_shop.py')).toMatchObject(refusal);
  expect(readdirSync(repo.root)).not.toContain('shop.duckdb');

  repo.write({ [file]: `\uFEFF${text.replaceAll('\n', '\r\n')}` });
  expect(await python(repo, 'generated/sa_shop.py')).toMatchObject({ status: 0 });
});

/** Gives the repo a run-time of its own, which marks each step in the log. */
function asOfAnotherRelease(repo, folder) {
  const digest = () => {
    const [, ...files] = repo.read('generated/_dpb/RECORD').trim().split('\n');
    const text = files.map((file) => repo.read(`generated/_dpb/${file}`)).join('');
    return createHash('sha256').update(text).digest('hex').slice(0, 16);
  };
  const before = digest();
  const mark = `
_run_step = run_step


def run_step(run, *arguments, **options):
    log.warning("another release runs %s", run.product.folder)
    return _run_step(run, *arguments, **options)
`;
  repo.write({ 'generated/_dpb/execution.py': repo.read('generated/_dpb/execution.py') + mark });
  repo.write({ [`generated/${folder}.py`]: repo.read(`generated/${folder}.py`).replace(before, digest()) });
}

test.each(['airflow', 'dagster'])('two repos of different releases share one %s', async (name) => {
  const [shop, other] = [await repoOf('shop', name), await repoOf('other', name)];
  asOfAnotherRelease(other, 'sa_other');
  symlinkSync(other.path('generated/sa_other.py'), shop.path('generated/sa_other.py'));
  const url = `duckdb:${shop.path('shop.duckdb')}`;
  const orchestrator = await orchestrate(name, shop, url);
  const runs = [await orchestrator.run('sa_other'), await orchestrator.run('sa_shop')];
  expect(runs.map(({ ok, log }) => [ok, log.includes('another release runs')])).toEqual([
    [true, true],
    [true, false],
  ]);
  expect(await query(url, 'select id from sa_shop.orders', 'select id from sa_other.orders')).toEqual([
    [['1']],
    [['1']],
  ]);
});

test('every form of ISO 8601 is read as a time in UTC, and nothing else is', async () => {
  const TIMES = {
    '2027-01-05': '2027-01-05T00:00:00',
    '20270105': '2027-01-05T00:00:00',
    '2027-01': '2027-01-01T00:00:00',
    '2027-005': '2027-01-05T00:00:00',
    '2027-W01-2': '2027-01-05T00:00:00',
    '2027-01-05T06': '2027-01-05T06:00:00',
    '2027-01-05 06:30Z': '2027-01-05T06:30:00',
    '2027-01-05T06,5': '2027-01-05T06:30:00',
    '2027-01-05T24:00': '2027-01-06T00:00:00',
    '20270105T0030+0100': '2027-01-04T23:30:00',
    '2027-01-05T06:30:15.25-03:30': '2027-01-05T10:00:15.250000',
  };
  const WRONG = [
    '',
    'yesterday',
    '05/01/2027',
    '2027-1-5',
    '2027-02-29',
    '2027-366',
    '2027-01-05T24:01',
    '0001-01-01T00+01',
  ];
  const code = `import json, runpy, sys
dpb = runpy.run_path("generated/_dpb/load.py")["load"]()
def read(text):
    try:
        return dpb.parse_interval(text, "9999").env["DPB_INTERVAL_START"]
    except dpb.UsageError as error:
        return str(error)
print(json.dumps([read(text) for text in sys.argv[1:]]))`;
  const { stdout } = await python(await repoOf('shop'), '-c', code, ...Object.keys(TIMES), ...WRONG, '9999');
  expect(JSON.parse(stdout)).toEqual([
    ...Object.values(TIMES).map((time) => `${time}+00:00`),
    ...WRONG.map(() => expect.stringContaining('is no ISO 8601 date or time')),
    expect.stringContaining('must come before the end'),
  ]);
});
