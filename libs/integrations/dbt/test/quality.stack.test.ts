import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { sqlLiteral } from '#core';
import { startPostgres } from '../../../../tools/stack/src/postgres.js';
import { AWKWARD, AWKWARD_TEXT } from './support/awkward.js';
import { DUCKDB, dbt, generate, readJson, succeeded, withProfile } from './support/real-dbt.js';
import { FILES, newDbtRepo } from './support/repo.js';

interface TableCase {
  column?: object;
  rules?: object[];
  rows: (string | null)[];
  rest?: object;
}

/** A product whose tables each have one text column, named `from`. */
function repoOf(tables: Record<string, TableCase>) {
  const repo = withProfile(newDbtRepo()).remove(FILES.visits).remove(FILES.model);
  for (const [name, { column, rules, rows, rest }] of Object.entries(tables)) {
    const table = { schema_version: 1, name, columns: [{ name: 'from', type: 'text', ...column }], rules, ...rest };
    // By code point, so that the rows do not pass through the escaping that is under test.
    const values = rows.map((row) => `(${row === null ? 'cast(null as text)' : spelled(row)})`);
    repo
      .write(`${FILES.usageDir}/outputs/agg_usage/${name}.yaml`, asYaml(table))
      .write(
        `${FILES.usageDir}/models/agg_usage__${name}.sql`,
        `select * from (values ${values.join(', ')}) as t ("from")`,
      );
  }
  return repo;
}

const spelled = (text: string) => ["''", ...[...text].map((mark) => `chr(${mark.codePointAt(0)})`)].join(' || ');
const asYaml = (value: object) =>
  JSON.stringify(value).replace(/[\u007f-\uffff]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

const onColumn = (rule: object) => (severity: string) => ({ column: { rules: [{ ...rule, severity }] } });
const onTable = (rule: object) => (severity: string) => ({ rules: [{ ...rule, severity }] });
const ownSql = (severity: string, table: string) =>
  onTable({ rule: 'sql', sql: `select * from agg_usage_private.${table} where "from" = '{{ it''s }}'; -- {# no` })(
    severity,
  );

const RULES = {
  not_null: { at: onColumn({ rule: 'not_null' }), good: ['a', 'a'], bad: [['a', null]] },
  unique: { at: onColumn({ rule: 'unique' }), good: ['a', 'b', null, null], bad: [['a', 'a']] },
  accepted_values: {
    at: onColumn({ rule: 'accepted_values', values: ['no', "it's", 1] }),
    good: ['no', "it's", '1', null],
    bad: [['False']],
  },
  primary_key: {
    at: onTable({ rule: 'primary_key', columns: ['from'] }),
    good: ['a', 'b'],
    bad: [
      ['a', 'a'],
      ['a', null],
    ],
  },
  row_count: { at: onTable({ rule: 'row_count', min: 2, max: 2 }), good: ['a', 'b'], bad: [['a'], ['a', 'b', 'c']] },
  sql: { at: ownSql, good: ['a'], bad: [["{{ it's }}"]] },
};

const TEXTS = [...new Set([...AWKWARD, ...fc.sample(AWKWARD_TEXT, { seed: 1, numRuns: 150 })])].filter(
  (text) => text !== '',
);

async function postgres() {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const { hostname, port, username, password, pathname } = new URL((await server.createDatabase()).url());
  const variables = {
    PGHOST: hostname,
    PGPORT: port,
    PGUSER: username,
    PGPASSWORD: password,
    PGDATABASE: pathname.slice(1),
  };
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, decodeURIComponent(value)]));
}

test.each([
  ['DuckDB', async () => DUCKDB],
  ['Postgres', postgres],
])('on %s, each rule fails on bad data and passes on good, at both severities', async (_name, connect) => {
  const tables: Record<string, TableCase> = {};
  const expected: Record<string, string[]> = {};
  for (const [rule, { at, good, bad }] of Object.entries(RULES)) {
    for (const [severity, failure] of [
      ['error', 'fail'],
      ['warning', 'warn'],
    ]) {
      [good, ...bad].forEach((rows, index) => {
        const name = `${rule}_${severity}_${index}`;
        tables[name] = { ...at(severity, name), rows };
        expected[name] = [index === 0 ? 'pass' : failure];
      });
    }
  }
  // A reserved word as a table's name. Its rows are the awkward texts, so each must reach the SQL as it is.
  const known = `select * from {{ ref('agg_usage__order') }} where "from" not in (${TEXTS.map(sqlLiteral).join(', ')})`;
  tables.order = { ...onColumn({ rule: 'accepted_values', values: TEXTS })('error'), rows: TEXTS };
  tables.order.rules = [{ rule: 'sql', sql: known }];
  expected.order = ['pass', 'pass'];

  // A default for the project must not weaken the contract.
  const dir = repoOf(tables).append(FILES.project, 'data_tests:\n  +severity: warn\n').toDisk();
  generate(dir);
  const { ok, output } = await dbt(dir, ['build'], { env: await connect() });
  expect(output).toContain('Done.');
  const { nodes } = readJson(dir, 'target/manifest.json');
  const found: Record<string, string[]> = {};
  for (const { unique_id, status } of readJson(dir, 'target/run_results.json').results) {
    const { resource_type, depends_on } = nodes[unique_id];
    if (resource_type !== 'test') continue;
    const { alias } = nodes[depends_on.nodes[0]];
    found[alias] = [...(found[alias] ?? []), status];
  }
  expect(found, output).toEqual(expected);
  expect(ok).toBe(false);
});

test('awkward text reaches dbt unchanged, without a warning, also after a partial parse', async () => {
  const owner = AWKWARD.join(' ');
  const columns = TEXTS.map((text, index) => ({
    name: `c${index}`,
    type: 'text',
    description: text,
    pii: true,
    meta: { note: text, description: text, deep: [{ description: text }], number: 1e21 },
  }));
  const rest = { description: owner, meta: { a: { b: { description: owner } }, list: TEXTS }, columns };
  const repo = repoOf({ texts: { rows: ['a'], rest } })
    .replace(FILES.usageProduct, 'Planning team', asYaml([owner]).slice(1, -1))
    .write(
      FILES.loans,
      asYaml({ ...rest, schema_version: 1, name: 'loans', build: { entrypoint: 'src/load.py:build' } }),
    );
  const dir = repo.toDisk();
  generate(dir);

  const arrived = columns.map(({ name, description, meta }) => ({
    name,
    description,
    config: { meta: { ...meta, pii: true } },
  }));
  for (const edit of ['', ' where true']) {
    appendFileSync(join(dir, FILES.usageDir, 'models/agg_usage__texts.sql'), edit);
    succeeded(await dbt(dir, ['parse', '--warn-error']));
    const { nodes, sources, groups } = readJson(dir, 'target/manifest.json');
    const model = nodes['model.library.agg_usage__texts'];
    expect(model.config.meta).toEqual(rest.meta);
    expect(groups['group.library.agg_usage'].owner.name).toBe(owner);
    for (const node of [model, sources['source.library.sa_loans.loans']]) {
      expect(node.description).toBe(owner);
      expect(Object.values(node.columns)).toMatchObject(arrived);
    }
  }
});
