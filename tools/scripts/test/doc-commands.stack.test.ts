import { spawnSync } from 'node:child_process';
import fg from 'fast-glob';
import { expect, test } from 'vitest';
import { commandsOfPage, DPB, exampleRepo, PROJECT_ROOT, scratchDir, type TestRepo } from '#core/testing';
import { parquet } from '../../../libs/data-validation/test/parquet-files.js';
import { dataPackage, local, object, odcs, resource } from '../../../libs/data-validation/test/support.js';
import { pythonEnvironment } from '../../stack/src/python.js';

/** These need a server, an installed package or a terminal. The tests of their own areas run them. */
const RUN_ELSEWHERE = /^(export|pip|npm|npx|nx|airflow|dagster|psql|duckdb|python3|dpb validate --watch)\b/;

const SHOP = {
  'dbt_project.yml': 'name: shop\nprofile: shop\n',
  'profiles.yml': 'shop: { target: dev, outputs: { dev: { type: duckdb, path: shop.duckdb } } }\n',
  'models/stg_orders.sql': 'select 1 as id',
  'models/orders.sql': "select id from {{ ref('stg_orders') }}",
  'models/revenue.sql': "select id from {{ ref('orders') }}",
  'models/refunds.sql': "select id from {{ ref('orders') }}",
  'models/finance/ledger.sql': "select id from {{ ref('orders') }}",
};

/** What a page's commands take for granted, beyond the example on DuckDB: files, and then commands. */
const GIVEN: Record<string, (repo: TestRepo) => Promise<string> | string> = {
  'adopting.md': (repo) => {
    for (const [file, text] of Object.entries(SHOP)) repo.write(`../shop/${file}`, text);
    return '(cd ../shop && dbt run)';
  },
  'changes.md': async (repo) => {
    repo.write(
      'orders.parquet',
      await parquet(
        "1 as order_id, 1 as customer_id, localtimestamp as ordered_at, 'completed' as status, 1.5 as amount",
      ),
    );
    return 'git update-ref refs/remotes/origin/main HEAD';
  },
  'data-validation.md': (repo) => {
    const raw = repo.read('data-products/sa_jaffle_orders/inputs/sa_jaffle_orders_private/raw_orders.yaml');
    repo
      .write('orders.csv', 'id\n')
      .write('datapackage.json', dataPackage(resource('orders', ['id'])))
      .write('orders.odcs.yaml', odcs([object('orders', ['id'])], [local('orders.csv', { server: 'nightly' })]))
      .write('raw_orders.yaml', raw);
    return 'mkdir incoming && gzip < data-products/sa_jaffle_orders/data/orders.csv > incoming/orders-1.csv.gz';
  },
  'operating.md': (repo) => {
    repo.append('datapatchbay.yaml', 'environments: { dev: { warehouse: duckdb, orchestrator: local } }\n');
    return 'dpb generate && python generated/_dpb run';
  },
  'trino.md': (repo) => {
    repo.replace('datapatchbay.yaml', 'warehouse: duckdb', 'warehouse: trino').write('own-rules.json', '{}');
    return 'dpb generate';
  },
  'orchestrators.md': () => 'dpb generate',
};

/** Without the programs that they pipe to. */
function commandsOf(page: string) {
  return commandsOfPage(page)
    .map((line) => line.replace(/ +\| .*/, ''))
    .filter((line) => !RUN_ELSEWHERE.test(line));
}

// The tutorial has a test of its own, which also compares what each command prints.
const pages = fg
  .sync('*.md', { cwd: `${PROJECT_ROOT}docs`, ignore: ['tutorial.md'] })
  .filter((page) => commandsOf(page).length > 0);

test.each(pages)('every command of %s succeeds', async (page) => {
  const repo = exampleRepo().replace(
    'datapatchbay.yaml',
    '  manifest: dbt/manifest.json\n',
    '  manifest: dbt/manifest.json\nwarehouse: duckdb\norchestrator: local\n',
  );
  const given = (await GIVEN[page]?.(repo)) ?? '';
  const cwd = repo.toDisk(`${scratchDir()}/platform`);
  const script = [
    `dpb() { '${process.execPath}' '${DPB}' "$@"; }`,
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm Example',
    ...[given, ...commandsOf(page)].filter(Boolean).map((command) => `{ ${command}; } || exit`),
  ].join('\n');
  const env = {
    ...process.env,
    PATH: `${await pythonEnvironment('dbt')}:${process.env.PATH}`,
    DPB_CONNECTION_WAREHOUSE: `duckdb:${cwd}/warehouse.duckdb`,
  };
  const { status, stdout, stderr } = spawnSync('bash', ['--norc', '-xc', script], { cwd, env, encoding: 'utf8' });
  expect(status, `${stdout.slice(-3000)}${stderr.slice(-3000)}`).toBe(0);
});
