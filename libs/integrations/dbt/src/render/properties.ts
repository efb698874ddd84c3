import {
  type Column,
  type ColumnRule,
  generatedHeader,
  type NamedProduct,
  type ProductContext,
  type Scalar,
  scalarText,
  type ValueMap,
} from '#core';
import type { Model } from '../models.js';
import { dataType, needsCast } from './data-type.js';
import { described, describedColumn, type Properties } from './describe.js';
import { jinjaTestArgument, jinjaText, jinjaValue } from './jinja.js';
import { withOverrides } from './merge.js';
import { dbtSeverity, isSwitchedOn } from './severity.js';
import { toYaml } from './yaml.js';

export function propertiesFile(sourceFile: string, content: ValueMap): string {
  return generatedHeader('#', sourceFile) + toYaml({ version: 2, ...content });
}

/** dbt puts each value between apostrophes without escaping it, and would round a long number on the way. */
function acceptedValue(value: Scalar): string {
  return jinjaTestArgument(scalarText(value).replaceAll("'", "''"));
}

/** dbt names a test after its kind and column, and refuses a second one of that name, as `build.dbt` may add. */
function ownName({ name, table }: Model, column: Column, { rule }: ColumnRule): ValueMap {
  const mayClash = table.build.dbt !== undefined && JSON.stringify(table.build.dbt).includes(rule);
  return mayClash ? { name: `${name}__${column.name.replace(/\W/g, '_')}__${rule}` } : {};
}

function dataTest(rule: ColumnRule, name: ValueMap, castTo: string | undefined): ValueMap {
  const config = { severity: dbtSeverity(rule.severity) };
  if (rule.rule !== 'accepted_values') return { [rule.rule]: { ...name, config } };
  const values = rule.values.map(acceptedValue);
  const given: ValueMap = castTo
    ? { values: values.map((value) => `CAST('${value}' AS ${castTo})`), quote: false }
    : { values };
  return { accepted_values: { ...name, arguments: given, config } };
}

/** dbt refuses two tests that differ only in severity, so the stricter one stands for both. */
function distinctRules(rules: readonly ColumnRule[]): readonly ColumnRule[] {
  if (rules.length < 2) return rules;
  const byMeaning = new Map<string, ColumnRule>();
  for (const rule of rules) {
    const meaning = rule.rule === 'accepted_values' ? JSON.stringify(rule.values.map(acceptedValue)) : rule.rule;
    if (byMeaning.get(meaning)?.severity !== 'error') byMeaning.set(meaning, rule);
  }
  return [...byMeaning.values()];
}

function modelColumn(context: ProductContext, model: Model, column: Column): Properties {
  const properties = describedColumn(column);
  properties.data_type = dataType(context, column.type);
  const rules = distinctRules(column.rules.filter(isSwitchedOn));
  if (rules.length === 0) return properties;
  const castTo = needsCast(context, column.type) ? dataType(context, column.type) : undefined;
  properties.data_tests = rules.map((rule) => dataTest(rule, ownName(model, column, rule), castTo));
  return properties;
}

export function renderProperties(context: ProductContext, product: NamedProduct, model: Model): string {
  const { name, table } = model;
  const properties = described(name, table.description);
  properties.config = {
    materialized: 'table',
    // An incremental model with a contract must say this.
    on_schema_change: 'append_new_columns',
    contract: { enforced: true },
    alias: jinjaText(table.name),
    schema: jinjaText(product.names.privateSchema),
    group: jinjaText(product.folder),
    ...(table.meta && { meta: jinjaValue(table.meta, 2) }),
  };
  properties.columns = table.columns.map((column) => modelColumn(context, model, column));
  return propertiesFile(table.file, {
    models: [table.build.dbt ? withOverrides(properties, table.build.dbt) : properties],
  });
}

export function renderGroup(product: NamedProduct): string {
  const group = { name: jinjaText(product.folder), owner: { name: jinjaText(product.owner ?? '') } };
  return propertiesFile(product.file, { groups: [group] });
}
