import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { filesBelow, scratchDir } from '#core/testing';
import { ADMIN, type PostgresServer, startPostgres } from '../src/postgres.js';
import { OperatedRepo, TOTAL } from './support/operated.js';

let server: PostgresServer;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server.stop());

const ROLES = { productRoles: ['dp_sa_shop', 'dp_agg_sales'], readers: ['analysts', 'alice'] };
const artifactsIn = (output: string) => [...output.matchAll(/compiled SQL are in (.*)/g)].map(([, folder]) => folder);
const built = (output: string) => [...output.matchAll(/OK created .*?model \S+\.(\w+)/g)].map(([, name]) => name);

test('a developer who may only read builds in a sandbox, by the command and by plain dbt', async () => {
  const database = await server.createDatabase(ROLES);
  const url = new URL(database.url('alice'));
  await database.execute(ADMIN, `grant analysts to alice; grant create on database ${url.pathname.slice(1)} to alice`);
  const columns = [...TOTAL, { name: 'email', type: 'text', pii: true }];
  const model = (total: number) => ({
    columns,
    model: `select ${total} as total, email from {{ source('sa_shop', 'customers') }}`,
  });
  const repo = new OperatedRepo('postgres', database.url()).shop().sales(model(1)).generate();
  await repo.operate(0, 'run');

  repo.sales(model(100)).env.DPB_CONNECTION_WAREHOUSE = url.href;
  await repo.operate(0, 'run agg_sales --sandbox alice');
  expect(await database.execute('alice', 'select * from alice__agg_sales_private.sales')).toBe('100|');
  expect(await database.execute('alice', 'select total from alice__agg_sales.sales')).toBe('100');
  await expect(database.execute('analysts', 'select 1 from alice__agg_sales.sales')).rejects.toThrow('denied');

  // The parse that a pipeline's variables gave must not be reused by hand.
  const { hostname: PGHOST, port: PGPORT, password: PGPASSWORD } = url;
  const byHand = {
    DPB_CONNECTION_WAREHOUSE: '',
    PGHOST,
    PGPORT,
    PGPASSWORD,
    PGUSER: 'alice',
    PGDATABASE: url.pathname.slice(1),
  };
  await repo.start('dbt', ['parse'], { ...byHand, DPB_PRODUCT: 'agg_sales' });
  expect((await repo.start('dbt', ['build'], byHand)).output).toContain('Completed successfully');
  expect(await database.execute('alice', 'select * from public__agg_sales_private.sales')).toBe('100|');

  const released = "{% macro generate_schema_name(custom, node) %}{{ custom or env_var('DPB_SCHEMA') }}{% endmacro %}";
  repo.write('macros/generate_schema_name.sql', released).env.DPB_CONNECTION_WAREHOUSE = database.url();
  expect((await repo.operate(1, 'run agg_sales --sandbox trial')).output).toContain("outside the sandbox's");
  expect(await database.execute(ADMIN, 'select * from agg_sales_private.sales')).toBe('1|a@example.com');

  for (const name of ['alice', 'public'])
    await repo.operate(0, `drop-sandbox ${name}`, { DPB_CONNECTION_WAREHOUSE: url.href });
  expect(await database.execute(ADMIN, "select nspname from pg_namespace where nspowner = 'alice'::regrole")).toBe('');
});

test("a node's schema follows the product that owns its file, and a rule's test has a name of its own", async () => {
  const column = { name: 'total', data_tests: [{ not_null: { config: { where: 'total > 0' } } }] };
  const repo = new OperatedRepo('duckdb')
    .product('sa_other', { one: { columns: TOTAL, model: 'select 1 as total' } })
    .write('data-products/sa_other/models/sales.sql', 'select 1 as id')
    .product('agg_sales', {
      sales: {
        columns: [{ ...TOTAL[0], rules: ['not_null'] }],
        model: "select total from {{ ref('outside') }}",
        build: { dbt: { columns: [column] } },
      },
    })
    .write('models/outside.sql', "{{ config(schema='marts') }} select 5 as total")
    .generate();
  await repo.duckdb('create schema main_marts; create table main_marts.outside as select 5 as total');
  await repo.operate(0, 'run agg_sales');
  expect(await repo.duckdb('select total from agg_sales.sales')).toBe('5');
});

/** A socket that leads to the test's server. */
async function forwarded(path: string, port: string) {
  const proxy = createServer((client) => {
    const upstream = connect(Number(port), '127.0.0.1');
    client
      .on('error', () => {})
      .pipe(upstream.on('error', () => {}))
      .pipe(client);
  });
  await once(proxy.listen(path), 'listening');
  onTestFinished(() => void proxy.close());
}

test('TLS options, odd characters, IPv6 and sockets reach dbt', async () => {
  const [user, password] = ['ops@shop é', "p@ß:/?#%20 {{ 1 }}'"];
  const database = await server.createDatabase({ productRoles: ['Dp-sa_shop'], readers: ['analysts', user] });
  const { port, pathname } = new URL(database.url());
  const data = await database.execute(ADMIN, 'show data_directory');
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout server.key -out server.crt';
  execFileSync('openssl', request.split(' '), { cwd: data, stdio: 'ignore' });
  chownSync(join(data, 'server.key'), statSync(data).uid, statSync(data).gid);
  await database.execute(
    ADMIN,
    `alter system set ssl = on; select pg_reload_conf(); grant "Dp-sa_shop" to "${user}";
     alter role "${user}" password $$${password}$$; grant create on database ${pathname.slice(1)} to "${user}"`,
  );
  const model = `select concat_ws('|', session_user, current_user, current_setting('work_mem'), '{{ env_var("PGSSLMODE", "") }}', '{{ target.host }}') as seen`;
  const repo = new OperatedRepo('postgres')
    .append('datapatchbay.yaml', 'conventions: { names: { role: "Dp-{kind.prefix}_{name}" } }\n')
    .product('sa_shop', { session: { columns: [{ name: 'seen', type: 'text' }], model } })
    .generate();
  const seenThrough = async (host: string, options: Record<string, string>) => {
    const query = Object.entries({ ...options, options: '-c work_mem=5MB' }).map(
      ([key, value]) => `${key}=${encodeURIComponent(value)}`,
    );
    const login = `${encodeURIComponent(user)}:${encodeURIComponent(password)}`;
    await repo.operate(0, 'run', {
      DPB_CONNECTION_WAREHOUSE: `postgresql://${login}@${host}${pathname}?${query.join('&')}`,
    });
    return database.execute(ADMIN, 'select seen from sa_shop.session');
  };
  const session = `${user}|Dp-sa_shop|5MB`;
  const tls = { sslmode: 'verify-ca', sslrootcert: join(data, 'server.crt') };
  expect(await seenThrough(`127.0.0.1:${port}`, tls)).toBe(`${session}|verify-ca|127.0.0.1`);
  const sockets = scratchDir();
  await forwarded(join(sockets, '.s.PGSQL.5432'), port);
  expect(await seenThrough(encodeURIComponent(sockets), {})).toBe(`${session}||${sockets}`);
  // The server's own address in IPv6 form, which works on a machine without ::1 too.
  expect(await seenThrough(`[::ffff:127.0.0.1]:${port}`, {})).toBe(`${session}||::ffff:127.0.0.1`);
});

test('a retry builds only what is left, and the artifacts of both attempts stay', async () => {
  const repo = new OperatedRepo('duckdb')
    .append('datapatchbay.yaml', 'run: { retries: 1, retry_delay: 0s }\n')
    .product('sa_shop', {
      first: { columns: TOTAL, model: "{{ config(materialized='incremental') }} select 1 as total" },
      // It fails until a hook at the end of the first attempt has made its input.
      second: {
        columns: TOTAL,
        model: "select total from {{ ref('sa_shop__first') }}, main.late",
        rules: [{ rule: 'sql', sql: "select * from {{ ref('sa_shop__second') }} where total < 0" }],
      },
    })
    .append('dbt_project.yml', 'on-run-end: create table if not exists main.late as select 1 as id\n')
    .generate();
  const { output } = await repo.operate(0, 'run');
  expect(built(output)).toEqual(['first', 'second']);
  expect(await repo.duckdb('select count(*) from sa_shop.second')).toBe('1');
  const [failed, retried] = artifactsIn(output);
  expect(readFileSync(join(failed, 'run_results.json'), 'utf8')).toContain('"error"');
  expect(readdirSync(retried)).toContain('compiled');
  expect(readFileSync(join(retried, 'dbt.log'), 'utf8')).toContain('Partial parsing enabled');
  expect(existsSync(join(repo.dir, 'target'))).toBe(false);
});

test('the interval, vars, threads and target reach dbt, and --select leaves out no rule', async () => {
  const seen = `{{ var('dpb_interval_start') }} {{ invocation_args_dict.event_time_end }} {{ var('note') }} {{ target.name }} {{ target.threads }}`;
  const repo = new OperatedRepo('duckdb').product('sa_shop', {
    seen: { columns: [{ name: 'seen', type: 'text' }], model: `select '${seen}' as seen` },
    other: { columns: [{ ...TOTAL[0], rules: ['not_null'] }], model: 'select 1 as total' },
  });
  repo.write('profiles.yml', repo.read('profiles.yml').replace('    duckdb:', '    night:'));
  repo.write('datapatchbay.yaml', {
    schema_version: 1,
    warehouse: 'duckdb',
    dbt: { profiles_dir: '.', target: 'night', threads: 3 },
  });
  const options = ['--start', '2027-01-05T01:00+01:00', '--end', '2027-01-08', '--var', 'note=a: é=1'];
  await repo.generate().operate(0, ['run', ...options]);
  expect(await repo.duckdb('select seen from sa_shop.seen')).toMatch(
    /^2027-01-05T00:00:00\+00:00 2027-01-08 00:00:00\S* a: é=1 night 3$/,
  );

  await repo.duckdb('update sa_shop_private.other set total = null');
  const { output } = await repo.operate(1, ['run', '--select', 'sa_shop__seen', ...options]);
  expect(built(output)).toEqual(['seen']);
  expect(await repo.duckdb('select total from sa_shop.other')).toBe('1');
  expect((await repo.operate(2, ['run', '--select', 'sa_shop__sene', ...options])).output).toContain(
    'names no dbt model',
  );
});

test("a rule's SQL error puts no row into a log or an artifact", async () => {
  const rules = [{ rule: 'sql', sql: "select 1 from {{ ref('sa_shop__people') }} where cast(email as integer) = 0" }];
  const people = { columns: [{ name: 'email', type: 'text' }], model: "select 'a@' || 'example.com' as email", rules };
  const repo = new OperatedRepo('duckdb').product('sa_shop', { people }).generate();
  const { output } = await repo.operate(1, 'run');
  expect(output).toContain('sa_shop__people__sql');
  const texts = [output, ...Object.values(filesBelow(artifactsIn(output)[0]))];
  expect(texts.filter((text) => text.includes('a@example.com'))).toEqual([]);
});

/** As when the last task of an older run is cleared. */
const ONLY_PUBLISH = `import runpy
module = runpy.run_path("generated/sa_shop.py")
dpb, pipeline = module["dpb"], module["PIPELINE"]
run = dpb.Run(pipeline, "older", dpb.UrlConnections(pipeline))
dpb.wait_for_turn(run)
dpb.run_step(run, pipeline.steps[-1])`;

test("rows that only dbt's own checks refuse are neither published nor quoted", async () => {
  const database = await server.createDatabase(ROLES);
  const checked = (checks: object) => ({
    columns: [...TOTAL, { name: 'email', type: 'text' }],
    model: "select null::integer as total, 'a@' || 'example.com' as email",
    build: { dbt: { columns: [{ name: 'total', ...checks }] } },
  });
  const repo = new OperatedRepo('postgres', database.url())
    .product('sa_shop', { people: checked({ data_tests: ['not_null'] }) })
    .product('agg_sales', { people: checked({ constraints: [{ type: 'not_null' }] }) })
    .generate();
  const { output } = await repo.operate(1, 'run');
  expect(output).toContain('violates not-null constraint');
  const texts = [output, ...artifactsIn(output).flatMap((folder) => Object.values(filesBelow(folder)))];
  expect(texts.filter((text) => text.includes('a@example.com'))).toEqual([]);

  expect((await repo.start('python', ['-c', ONLY_PUBLISH])).output).toContain('build_dbt last ran in the run');
  expect(await database.execute(ADMIN, "select to_regclass('sa_shop.people')")).toBe('');
});

test('missing packages are reported with the fix', async () => {
  const repo = new OperatedRepo('duckdb').product('sa_shop', { one: { columns: TOTAL, model: 'select 1 as total' } });
  repo.write('packages.yml', { packages: [{ local: 'ours' }] }).generate();
  expect((await repo.operate(1, 'run')).output).toContain('run `dbt deps` when you deploy');
});

test('columns that are not snake case are built, tested and read', async () => {
  const database = await server.createDatabase(ROLES);
  const names = ['CustomerId', 'Order Date', "it's 100%", 'a.b\\n', 'a b', 'a-b', 'Größe', 'select'];
  const rules = ['not_null', 'unique', { rule: 'accepted_values', values: [1] }];
  const columns = names.map((name, index) => ({ name, type: 'integer', rules: index < 4 ? rules : ['not_null'] }));
  const select = names.map((name) => `1 as "${name}"`).join(', ');
  const repo = new OperatedRepo('postgres', database.url())
    .append('datapatchbay.yaml', 'rules: { snake-case: off }\n')
    .product('sa_shop', {
      Orders: {
        columns,
        model: `{{ config(materialized='incremental') }} select ${select} {% if is_incremental() %} limit 0 {% endif %}`,
        rules: [{ rule: 'primary_key', columns: names.slice(0, 2) }],
      },
    })
    .generate();
  await repo.operate(0, 'run');
  expect((await repo.operate(0, 'run')).output).toMatch(/PASS=18 WARN=0 ERROR=0/);
  const query = 'select "CustomerId", "Order Date" from sa_shop."Orders"';
  expect(await database.execute('analysts', query)).toBe('1|1');
});

test('a repo that the first release wrote runs after one generate, and has sandboxes after an upgrade', async () => {
  const database = await server.createDatabase({ productRoles: ['dp_sa_orders', 'dp_agg_sales'] });
  const fixture = new URL('../../../libs/authoring/test/fixtures/released-repo.json', import.meta.url);
  const repo = new OperatedRepo('postgres', database.url());
  rmSync(join(repo.dir, 'macros'), { recursive: true });
  for (const [file, text] of Object.entries(JSON.parse(readFileSync(fixture, 'utf8')))) repo.write(file, text);
  repo.write('datapatchbay.yaml', repo.read('datapatchbay.yaml').replace('warehouse: duckdb', 'warehouse: postgres'));
  await repo.generate().operate(0, 'run sa_orders');

  repo.write('data-products/agg_sales/models/helper.sql', "select * from {{ source('sa_orders', 'orders') }}");
  repo.dpb('upgrade');
  await repo.generate().operate(0, 'run agg_sales --sandbox trial');
  expect(await database.execute(ADMIN, 'select count(*) from trial__agg_sales_private.helper')).toBe('2');
});
