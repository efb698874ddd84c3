import { isSnakeCase, listed, type Severity, type Value, type ValueMap } from '#core';
import { filled } from '../yaml-text.js';
import type { BuiltColumn } from './catalog.js';
import { isOff, isOn } from './config.js';
import { asProperties, asRule, type DataTest, dataTestsOf, hasJinja } from './data-tests.js';
import { listOf, mapOf } from './original.js';

export interface TableSource {
  readonly name: string;
  /** Renamed already, and with `doc()` filled in. */
  readonly properties: ValueMap;
  readonly config: ValueMap;
  readonly built: readonly BuiltColumn[] | undefined;
  readonly severity: Severity;
  /** Records something to do in the table file. */
  todo(text: string): void;
}

const PII_KEYS = ['pii', 'contains_pii', 'is_pii'];

const nameOf = (column: ValueMap): string => String(column.name).toLowerCase();

/** In the warehouse's order where that is known, because a contract builds them in the order that it lists. */
function columnsOf({ properties, built, todo }: TableSource): ValueMap[] {
  const declared = listOf(properties.columns).map(mapOf);
  if (built === undefined) return declared;
  const byName = new Map(declared.map((column) => [nameOf(column), column]));
  const known = built.map(({ name, type }) => {
    const column = byName.get(name.toLowerCase());
    byName.delete(name.toLowerCase());
    return { ...column, name, data_type: column?.data_type ?? type };
  });
  if (byName.size > 0)
    todo(`the warehouse's table has no column ${listed(byName.keys())}; remove what the model does not select`);
  return [...known, ...byName.values()];
}

function columnOf(
  source: TableSource,
  written: ValueMap,
  moved: readonly DataTest[],
): { contract: ValueMap; dbt: ValueMap } {
  const {
    name: oldName,
    data_type: type,
    description,
    meta: oldMeta,
    config,
    tests,
    data_tests,
    quote,
    ...rest
  } = written;
  const name = nameOf(written);
  if (name !== String(oldName) || !isSnakeCase(name)) {
    source.todo(`the column '${oldName}' is not snake_case; make the model and this file use a name that is`);
  }
  const { meta: newMeta, ...otherConfig } = mapOf(config);
  const meta = { ...mapOf(oldMeta), ...mapOf(newMeta) };
  const flags = PII_KEYS.map((key) => meta[key]).filter((flag) => flag != null);
  const rules: Value[] = [];
  const kept: Value[] = [];
  for (const test of [...dataTestsOf(written), ...moved]) {
    const rule = asRule(test, source.severity);
    (rule === undefined ? kept : rules).push(rule ?? asProperties(test));
  }
  const { pii: _, ...otherMeta } = meta;
  const pii = flags.length === 0 ? undefined : !flags.every(isOff);
  const dbt = filled({ ...rest, config: otherConfig, data_tests: kept });
  return {
    contract: filled({ name, type, description, pii, meta: otherMeta, rules }),
    dbt: Object.keys(dbt).length === 0 ? {} : { name, ...dbt },
  };
}

/** A table file for a model. What a contract cannot say goes under `build.dbt`, where dbt still gets it. */
export function tableOf(source: TableSource): ValueMap {
  const { description, columns: _, tests, data_tests, ...otherProperties } = source.properties;
  const { meta, contract, ...config } = source.config;
  const written = columnsOf(source);
  const ownerOf = ({ arguments: { column_name: name } }: DataTest) => written.find((column) => nameOf(column) === name);
  const modelTests = dataTestsOf(source.properties);
  const columns = written.map((column) => {
    const moved = modelTests.filter((test) => ownerOf(test) === column);
    return columnOf(
      source,
      column,
      moved.map(({ arguments: { column_name, ...given }, ...test }) => ({ ...test, arguments: given })),
    );
  });

  const untyped = columns.filter(({ contract: { type } }) => type === undefined).map(({ contract: { name } }) => name);
  if (untyped.length > 0) source.todo(`give these columns a 'type': ${untyped.join(', ')}`);
  if (source.built === undefined && !isOn(mapOf(contract).enforced)) {
    source.todo('add any column that the model selects and this file lacks; dbt builds exactly these, in this order');
  }
  if ([description, ...written.map((column) => column.description)].some((text) => hasJinja(String(text)))) {
    source.todo('a description holds Jinja, which a contract shows as it is; write the text out');
  }
  const dbt = filled({
    ...otherProperties,
    config,
    data_tests: modelTests.filter((test) => !ownerOf(test)).map(asProperties),
    columns: columns.map((column) => column.dbt).filter(({ name }) => name !== undefined),
  });
  return filled({
    name: source.name,
    description,
    meta,
    columns: columns.map((column) => column.contract),
    build: filled({ dbt }),
  });
}
