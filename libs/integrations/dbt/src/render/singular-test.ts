import { generatedHeader, type NamedProduct, type TableRule } from '#core';
import { violations } from '../../../sql/src/index.js';
import type { Model } from '../models.js';
import { jinjaText } from './jinja.js';
import { dbtSeverity, isSwitchedOn } from './severity.js';

/** A call of dbt's, a name before a dot, or the strings and comments in which the same letters are only text. */
const CALL_OR_TEXT =
  /(?<call>\{\{\s*(?:ref|source)\([^(){}]*\)\s*\}\})|(?<qualifier>\b\w+|"\w+")(?=\s*\.)|'[^']*'|"[^"]*"|--[^\n]*|\/\*.*?\*\//gs;

function ref(model: Model): string {
  return `{{ ref('${model.name}') }}`;
}

/**
 * A rule is SQL, as under any other executor, so its braces stay braces. Only `ref()` and `source()` are dbt's.
 * The private schema stands for the one that dbt builds in, so that a sandbox tests its own rows.
 */
function asTemplate(sql: string, model: Model, privateSchema: string): string {
  let template = '';
  let done = 0;
  for (const { 0: text, groups, index } of sql.matchAll(CALL_OR_TEXT)) {
    const isSchema = groups?.qualifier && (text.toLowerCase() === privateSchema || text === `"${privateSchema}"`);
    if (!isSchema && !groups?.call) continue;
    template +=
      jinjaText(sql.slice(done, index)) + (isSchema ? `{{ adapter.quote(ref('${model.name}').schema) }}` : text);
    done = index + text.length;
  }
  return template + jinjaText(sql.slice(done));
}

/** Whether only dbt can make SQL of the rule. */
export function isTemplate(rule: TableRule): boolean {
  return rule.rule === 'sql' && [...rule.sql.matchAll(CALL_OR_TEXT)].some(({ groups }) => groups?.call);
}

/** dbt cannot see a table that is named in plain SQL, and must be told to build it before the test. */
function dependencies(model: Model, siblings: readonly Model[], sql: string): string[] {
  const words = new Set(sql.toLowerCase().match(/\w+/g));
  return siblings
    .filter(({ name, table }) => name === model.name || words.has(table.name))
    .map((other) => `-- depends_on: ${ref(other)}\n`);
}

/** The model's table rules that are switched on, each with the name of its test. */
export function singularTests(model: Model): { name: string; rule: TableRule }[] {
  const counts = new Map<string, number>();
  return model.table.rules.filter(isSwitchedOn).map((rule) => {
    const count = (counts.get(rule.rule) ?? 0) + 1;
    counts.set(rule.rule, count);
    return { name: `${model.name}__${rule.rule}${count === 1 ? '' : `_${count}`}`, rule };
  });
}

/** `siblings` are all models of the product, this one included. */
export function renderSingularTest(
  product: NamedProduct,
  model: Model,
  siblings: readonly Model[],
  rule: TableRule,
): string {
  return [
    generatedHeader('--', jinjaText(model.table.file)),
    `{{ config(severity='${dbtSeverity(rule.severity)}') }}\n\n`,
    ...(rule.rule === 'sql' ? dependencies(model, siblings, rule.sql) : []),
    `${asTemplate(violations(ref(model), rule), model, product.names.privateSchema)}\n`,
  ].join('');
}
