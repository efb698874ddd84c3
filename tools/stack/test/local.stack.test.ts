import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pythonEnvironment } from '../src/python.js';
import { orchestrate, query } from './support/orchestrators.js';
import { run } from './support/processes.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';

async function onDuckdb(files, root = {}) {
  const repo = scratchRepo({ 'datapatchbay.yaml': { orchestrator: 'local', warehouse: 'duckdb', ...root }, ...files });
  await repo.generate();
  const url = `duckdb:${repo.path('shop.duckdb')}`;
  return { repo, url, local: await orchestrate('local', repo, url) };
}

const SAME_NAMES = `import calendar
import os

import helper
import src.helper
from sql import build as run

from . import helper as relative


def build():
    assert calendar.isleap(2028) and "LEFT_BEHIND" not in os.environ
    os.environ["LEFT_BEHIND"] = "1"
    os.chdir("/")
    total = helper.ID + relative.ID + src.helper.ID
    run([f"create or replace table {os.environ['DPB_SCHEMA']}.days as select {total} as id"])
`;

function chained(name, id, reads, readers) {
  return product(name, {
    reads,
    port: { access: { readers: readers.map((folder) => ({ product: folder })) } },
    tables: { days: { build: { entrypoint: 'src/calendar.py:build' } } },
    code: { 'src/calendar.py': SAME_NAMES, 'src/helper.py': `ID = ${id}\n` },
  });
}

const DIAMOND = {
  ...chained('top', 1, [], ['sa_left', 'sa_right']),
  ...chained('left', 10, ['sa_top'], ['sa_end']),
  ...chained('right', 100, ['sa_top'], ['sa_end']),
  ...chained('end', 1000, ['sa_left', 'sa_right'], []),
};

const started = (output) => [...output.matchAll(/(\w+)\.apply_access: started/g)].map((match) => match[1]);

test('--upstream runs each product once, and each sees its own modules', async () => {
  const { local, url } = await onDuckdb(DIAMOND);
  const { status, output } = await local.start('sa_end', '--upstream').ended;
  expect(status, output).toBe(0);
  expect(started(output)).toEqual(['sa_top', 'sa_left', 'sa_right', 'sa_end']);
  const ids = await query(url, ...started(output).map((folder) => `select id from ${folder}.days`));
  expect(ids.flat(2)).toEqual(['3', '30', '300', '3000']);
});

test('--upstream stops at a failure, and runs nothing if a file is missing', async () => {
  const { local, repo } = await onDuckdb({
    ...DIAMOND,
    'data-products/sa_left/src/helper.py': 'raise OSError("no till")\n',
  });
  const failed = await local.start('sa_end', '--upstream').ended;
  expect([failed.status, started(failed.output)]).toEqual([1, ['sa_top', 'sa_left']]);

  rmSync(repo.path('generated/sa_right.py'));
  const missing = await local.start('sa_end', '--upstream').ended;
  expect([missing.status, started(missing.output)]).toEqual([1, []]);
  expect(missing.output).toMatch(/sa_right\.py; run `dpb generate`/);
});

test('--upstream ends where products read each other', async () => {
  const { local } = await onDuckdb({ ...chained('a', 1, ['sa_b'], ['sa_b']), ...chained('b', 2, ['sa_a'], ['sa_a']) });
  expect(started((await local.start('sa_a', '--upstream').ended).output)).toEqual(['sa_b', 'sa_a']);
});

test('however build code ends, the step tells the truth', async () => {
  const code = `import sys

from sql import build as run


async def waits(sql):
    run(sql)


def exits_well(sql):
    run(sql)
    sys.exit(0)


def exits_badly(sql):
    run(sql)
    sys.exit(3)


def yields(sql):
    yield run(sql)
`;
  const names = ['waits', 'exits_well', 'exits_badly', 'yields', 'absent'];
  const tables = names.map((name) => [
    name,
    builtFrom('sa_shop_private', name, 'select 1 as id', { entrypoint: `src/ends.py:${name}` }),
  ]);
  const { local } = await onDuckdb(
    product('shop', { tables: Object.fromEntries(tables), code: { 'src/ends.py': code } }),
  );
  expect(await local.run('sa_shop')).toMatchObject({
    ok: false,
    failed: ['build_absent', 'build_exits_badly', 'build_yields'],
    succeeded: ['apply_access', 'audit_exits_well', 'audit_waits', 'build_exits_well', 'build_waits'],
  });
});

test('the script works from any folder, through a link, and with a deep output folder', async () => {
  const orders = builtFrom('sa_shop_private', 'orders', 'select 1 as id');
  const { repo, url } = await onDuckdb(product('shop', { tables: { orders } }), { output_dir: 'deploy/dags' });
  symlinkSync(repo.path('deploy/dags/sa_shop.py'), repo.path('link.py'));
  const python = join(await pythonEnvironment('dbt'), 'python');
  const { status, output } = await run(python, [repo.path('link.py')], {
    cwd: repo.path('data-products'),
    env: { DPB_CONNECTION_WAREHOUSE: url },
  });
  expect(status, output).toBe(0);
});

test('a bad connection is explained, and no log shows its password', async () => {
  const tells = 'import os\n\n\ndef build():\n    raise ValueError(os.environ["DPB_CONNECTION_SHOP_DB"])\n';
  const files = product('shop', {
    tables: { orders: { build: { entrypoint: 'src/tells.py:build' } } },
    code: { 'src/tells.py': tells },
  });
  const { repo } = await onDuckdb(files, { connection: 'shop-db' });
  const python = join(await pythonEnvironment('dbt'), 'python');
  const runOn = (url) =>
    run(python, ['generated/sa_shop.py'], { cwd: repo.root, env: { DPB_CONNECTION_SHOP_DB: url } });

  expect(await runOn('')).toMatchObject({ status: 2, output: expect.stringContaining('set DPB_CONNECTION_SHOP_DB') });
  // None of these connects anywhere: the first has no driver, the second cannot be parsed, and the third is a file.
  for (const [warehouse, url, said] of [
    ['duckdb', 'mysql://me:hunter2@db/shop', "generated for duckdb, so its connection's URL is duckdb:PATH"],
    ['postgres', 'postgresql://me:hunter2%zz@/shop', 'percent-encode special characters'],
    ['duckdb', 'duckdb:shop?token=hunter2', 'ValueError: duckdb:shop?token=***'],
  ]) {
    repo.write({ 'datapatchbay.yaml': { orchestrator: 'local', connection: 'shop-db', warehouse } });
    await repo.generate();
    const { status, output } = await runOn(url);
    expect(status).toBe(1);
    expect(output).toContain(said);
    expect(output).not.toContain('hunter2');
  }
});
