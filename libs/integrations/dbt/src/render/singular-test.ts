import { generatedHeader, type TableRule } from '#core';
import { violations } from '../../../sql/src/index.js';
import type { Model } from '../models.js';
import { jinjaText } from './jinja.js';
import { dbtSeverity } from './severity.js';

const DBT_CALL = /(\{\{\s*(?:ref|source)\([^(){}]*\)\s*\}\})/;

function ref(model: Model): string {
  return `{{ ref('${model.name}') }}`;
}

/** A rule is SQL, as under any other executor, so its braces stay braces. Only `ref()` and `source()` are dbt's. */
function asTemplate(sql: string): string {
  return sql
    .split(DBT_CALL)
    .map((part, index) => (index % 2 === 0 ? jinjaText(part) : part))
    .join('');
}

/** dbt cannot see a table that is named in plain SQL, and must be told to build it before the test. */
function dependencies(model: Model, siblings: readonly Model[], sql: string): string[] {
  const words = new Set(sql.toLowerCase().match(/\w+/g));
  return siblings
    .filter(({ name, table }) => name === model.name || words.has(table.name))
    .map((other) => `-- depends_on: ${ref(other)}\n`);
}

/** `siblings` are all models of the product, this one included. */
export function renderSingularTest(model: Model, siblings: readonly Model[], rule: TableRule): string {
  return [
    generatedHeader('--', jinjaText(model.table.file)),
    `{{ config(severity='${dbtSeverity(rule.severity)}') }}\n\n`,
    ...(rule.rule === 'sql' ? dependencies(model, siblings, rule.sql) : []),
    `${asTemplate(violations(ref(model), rule))}\n`,
  ].join('');
}
