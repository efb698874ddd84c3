import {
  type Column,
  kindOf,
  type OutputPort,
  type Plan,
  type PythonValue,
  pythonName,
  type QualityRule,
  type Table,
  type TableRule,
  termsOf,
} from '#core';
import { type Constant, call, unless, unlessEmpty } from './python.js';

type CompiledRules = ReadonlyMap<TableRule, string>;

/** The run-time's class for `row_count` is `RowCount`, and takes the same arguments. */
function ruleOf(declared: QualityRule, compiled: CompiledRules): PythonValue {
  const { rule, severity: level, at: _, ...given } = declared;
  const severity = unless(level, 'error');
  if (declared.rule === 'sql') return call('Sql', termsOf(declared), { severity, compiled_as: compiled.get(declared) });
  const name = rule.replace(/(?:^|_)(.)/g, (_, initial: string) => initial.toUpperCase());
  return kindOf(declared).isUnordered
    ? call(name, [termsOf(declared)], { severity })
    : call(name, [], { ...given, severity });
}

function rulesOf({ rules }: Column | Table, compiled: CompiledRules): PythonValue | undefined {
  return unlessEmpty(rules.flatMap((rule) => (rule.severity === 'none' ? [] : [ruleOf(rule, compiled)])));
}

function notesOn({ description, deprecated, replacedBy }: Column | Table): Record<string, string | undefined> {
  return { description, deprecated, replaced_by: replacedBy };
}

/** A plugin's step that audits itself may keep a private table elsewhere, so only declared rules look for that table. */
function columnsSeverity(table: Table, { steps }: Plan): string {
  const step = steps.find((each) => each.kind === 'build' && each.tables.includes(table.name));
  const isLeftToPlugin = step?.kind === 'build' && step.auditsItself && !step.call.work && !table.isOutput;
  return isLeftToPlugin ? 'none' : table.settings.severity.value;
}

function tableOf(table: Table, plan: Plan, compiled: CompiledRules): PythonValue {
  const columnOf = (column: Column): PythonValue =>
    call('Column', [column.name, column.type], {
      pii: column.pii || undefined,
      rules: rulesOf(column, compiled),
      ...notesOn(column),
    });
  return call('Table', [table.name], {
    ...notesOn(table),
    columns: table.columns.map(columnOf),
    rules: rulesOf(table, compiled),
    severity: unless(columnsSeverity(table, plan), 'error'),
    indexes: unlessEmpty(table.indexes),
    freshness_column: table.freshnessColumn,
  });
}

/** The name of a valid table is an identifier. Two names may differ only in case. */
const constantOf = ({ name }: Table): string => (/[A-Z]/.test(name) ? `${name}_table` : `${name.toUpperCase()}_TABLE`);
const namesOf = (tables: readonly Table[]): PythonValue | undefined =>
  unlessEmpty(tables.map((table) => pythonName(constantOf(table))));

function portOf(port: OutputPort, { access }: Plan): PythonValue {
  const { readers = [], piiReaders = [] } = access.get(port.name) ?? {};
  return call('Port', [port.name], {
    description: port.description,
    tables: namesOf(port.tables),
    readers: unlessEmpty(readers),
    pii_readers: unlessEmpty(piiReaders),
    freshness: port.freshness?.text,
    freshness_minutes: port.freshness?.minutes,
  });
}

/** Each table, and then `PRODUCT`. */
export function productConstants(plan: Plan): Constant[] {
  const { product, warehouse, steps } = plan;
  const compiled = new Map(steps.flatMap((step) => (step.kind === 'build' ? [...(step.compiledRules ?? [])] : [])));
  const value = call('Product', [], {
    folder: product.folder,
    warehouse: warehouse.runtimeAdapter ?? warehouse.name,
    role: product.names.role,
    private_schema: product.names.privateSchema,
    published_schema: product.names.publishedSchema,
    publish: unless(product.settings.publish.value, 'audited'),
    state_schema: plan.stateSchema,
    private_tables: namesOf(product.tables.filter((table) => !table.isOutput)),
    ports: unlessEmpty(product.outputs.map((port) => portOf(port, plan))),
  });
  const tables = product.tables.map((table) => ({ name: constantOf(table), value: tableOf(table, plan, compiled) }));
  return [...tables, { name: 'PRODUCT', value }];
}
