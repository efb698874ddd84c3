import { runInNewContext } from 'node:vm';
import { afterAll, expect, test } from 'vitest';
import { type Column, pipelineFiles, type SqlScript, sqlIdentifier, sqlLiteral, type Table } from '#core';
import { PROJECT_ROOT } from '#core/testing';
import { openRepo } from '#integrations';
import { CLEAN } from '../../sql/test/engines.js';
import { pgliteSite } from './pglite.js';

const PYTHON_TEXT = /"""((?:\\.|[^\\])*?)"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/gs;

/** Reads the constant `SQL` out of a DAG. Apart from their triple quotes, those literals are JavaScript too. */
function scriptsOf(dag: string): Record<string, SqlScript> {
  const [constants] = dag.match(/^SQL_\w+ = .*?^SQL = \{.*?^\}$/ms);
  const code = constants.replace(PYTHON_TEXT, (text, long) => (long ? `\`${long.replace(/`|\$\{/g, '\\$&')}\`` : text));
  return runInNewContext(`${code}; SQL`);
}

function sampleOf({ type, rules }: Column) {
  const accepted = rules.find(({ rule }) => rule === 'accepted_values');
  if (/date|time/.test(type)) return 'now()';
  return sqlLiteral(accepted?.values[0] ?? '1');
}

const repo = openRepo(PROJECT_ROOT);
const roles = repo.products.map(({ names }) => names.role);
const site = await pgliteSite(roles, ['analysts', 'customer_care', 'marketing']);
afterAll(() => site.close());

/** Stands in for the build code, which needs Python: one row that keeps the contract, or one of nulls. */
function build(product, table: Table, sample = sampleOf) {
  const target = sqlIdentifier(product.names.privateSchema, table.name);
  const values = table.columns.map((column) => `CAST(${sample(column)} AS ${column.type}) AS "${column.name}"`);
  return site.as(product.names.role)(`DROP TABLE IF EXISTS ${target}; CREATE TABLE ${target} AS SELECT ${values}`);
}

test("the SQL in the example's DAGs audits, publishes, masks and grants", async () => {
  const dags = pipelineFiles(repo);
  const audited = [];
  for (const product of repo.products) {
    const scripts = scriptsOf(dags.find(({ path }) => path.endsWith(`/${product.folder}.py`)).text);
    const { apply_access, publish_outputs, ...audits } = scripts;
    expect(await site.run(apply_access)).toEqual(CLEAN);
    for (const table of product.tables) await build(product, table);
    for (const [step, audit] of Object.entries(audits)) {
      const table = product.tables.find(({ name }) => step === `audit_${name}`);
      await build(product, table, () => 'NULL');
      expect((await site.run(audit)).errors).toContainEqual(expect.stringContaining('not_null is broken: 1 row'));
      await build(product, table);
      expect(await site.run(audit)).toEqual(CLEAN);
      audited.push(table.name);
    }
    expect(await site.run(publish_outputs)).toEqual(CLEAN);
  }
  expect(audited).toEqual(expect.arrayContaining(['customers', 'orders', 'tiers']));

  const emails = (role: string) => site.as(role)('SELECT email FROM sa_jaffle_customers.customers');
  expect(await emails('customer_care')).toEqual([{ email: '1' }]);
  expect(await emails('analysts')).toEqual([{ email: null }]);
  expect(await emails('dp_agg_jaffle_sales')).toEqual([{ email: '1' }]);
  await expect(emails('marketing')).rejects.toThrow('permission denied');
  expect(await site.as('marketing')('SELECT tier FROM ca_jaffle_loyalty.members')).toEqual([{ tier: 'bronze' }]);
});
