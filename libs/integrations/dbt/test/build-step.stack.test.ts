import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generate, python, succeeded, withProfile } from './support/real-dbt.js';
import { addProduct, FILES, newDbtRepo } from './support/repo.js';

const LOANS = `
import duckdb
with duckdb.connect("warehouse.duckdb") as connection:
    connection.execute("create schema sa_loans; create table sa_loans.loans as select 1 as loan_id, now()::timestamp as lent_at")
`;

/** Two products that read one port, whose source is declared in the first. */
function twoReaders() {
  const repo = withProfile(newDbtRepo()).append(FILES.root, 'orchestrator: local\nwarehouse: duckdb\n');
  const branch = addProduct(repo, 'branch', { readsLoans: true });
  repo.write(branch.model, "select loan_id as id from {{ source('sa_loans', 'loans') }}");
  return { repo, branch };
}

async function prepared(repo) {
  const dir = repo.toDisk();
  generate(dir);
  succeeded(await python(dir, ['-c', LOANS]));
  return dir;
}

const runProduct = (dir: string, folder: string, ...args: string[]) => python(dir, [`generated/${folder}.py`, ...args]);
const started = (output: string) =>
  [...output.matchAll(/ START .*?(\S+) \.* ?\[RUN\]/g)].map(([, name]) => name).sort();

test('each product builds alone, and runs only its own models and tests', async () => {
  const { repo, branch } = twoReaders();
  repo
    .write(`${branch.dir}/tests/on_source.sql`, "select * from {{ source('sa_loans', 'loans') }} where false")
    .write(`${FILES.usageDir}/tests/of_neighbour.sql`, "select * from {{ source('sa_loans', 'loans') }} where false")
    .write('tests/outside.sql', "-- {{ ref('ca_branch__list') }}\nselect 1 where false")
    .write(`${branch.dir}/seeds/codes.csv`, 'code\n1\n')
    .write(`${branch.dir}/models/helper.sql`, "select * from {{ ref('codes') }}")
    .append(branch.table, 'rules: [{ rule: row_count, max: 0, severity: warning }]\n')
    // dbt would split a selector at the space and at the comma.
    .append(FILES.root, 'products_dir: our, data\n')
    .move('data-products', 'our, data');
  const dir = await prepared(repo);

  const output = succeeded(await runProduct(dir, 'ca_branch'));
  expect(started(output)).toEqual([
    'ca_branch__list__row_count',
    ...['codes', 'helper', 'list'].map((table) => `ca_branch_private.${table}`),
    'on_source',
  ]);
  expect(output).toContain(' 5 data tests');
  expect(output).toMatch(/WARNING.*ca_branch__list__row_count/);
  expect(started(succeeded(await runProduct(dir, 'agg_usage')))).toEqual([
    'agg_usage__visits__primary_key',
    'agg_usage_private.visits',
    'of_neighbour',
  ]);
  expect(['target', 'logs'].filter((folder) => existsSync(join(dir, folder)))).toEqual([]);
});

test('the step fails unless dbt built and tested every table, in its place', async () => {
  const { repo, branch } = twoReaders();
  const dir = await prepared(repo.append(branch.table, 'rules: [{ rule: row_count, max: 1 }]\n'));
  const failureWith = async (model: string) => {
    writeFileSync(join(dir, branch.model), model);
    const { ok, output } = await runProduct(dir, 'ca_branch');
    expect(ok, output).toBe(false);
    return output;
  };
  expect(await failureWith('select 1 as id union select 2')).toMatch(/dbt build failed.*ca_branch__list__row_count/s);
  expect(await failureWith("select 'one' as id")).toMatch(/dbt build failed.*data type mismatch/s);
  expect(await failureWith('{{ config(enabled=false) }} select 1 as id')).toContain(
    'dbt did not build ca_branch__list',
  );
  expect(await failureWith("{{ config(alias='other') }} select 1 as id")).toContain('not as ca_branch_private.list');
  rmSync(join(dir, branch.dir, 'tests'), { recursive: true });
  expect(await failureWith('select 1 as id')).toContain('dbt did not run ca_branch__list__row_count');
});

test('an incremental model keeps its rows, until a full refresh', async () => {
  const { repo, branch } = twoReaders();
  const dir = await prepared(repo.write(branch.model, "{{ config(materialized='incremental') }} select 1 as id"));
  const rowsAfter = async (...args: string[]) => {
    succeeded(await runProduct(dir, 'ca_branch', ...args));
    const count = `import duckdb; print(duckdb.connect("warehouse.duckdb").sql("select count(*) from ca_branch.list").fetchone()[0])`;
    return Number(succeeded(await python(dir, ['-c', count])));
  };
  expect([await rowsAfter(), await rowsAfter(), await rowsAfter('--full-refresh')]).toEqual([1, 2, 1]);
});
