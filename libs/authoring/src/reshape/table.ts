import type { Severity, Value, ValueMap } from '#core';
import { filled } from '../yaml-text.js';
import { asProperties, asRule, type DataTest, dataTestsOf } from './data-tests.js';
import type { BuiltColumn } from './manifest.js';
import { piiMark } from './pii-marks.js';
import { hasJinja, listOf, mapOf, textOf, without } from './values.js';

export interface TableSource {
  readonly name: string;
  /** The model's properties. */
  readonly properties: ValueMap;
  readonly columns: readonly BuiltColumn[];
  readonly severity: Severity;
  /** What the model's tests got from the folder that its properties were in. */
  readonly testConfig: ValueMap;
  /** The text of each docs block. */
  readonly docs: ReadonlyMap<string, string>;
  /** Further keys of `build`. */
  readonly build: ValueMap;
}

/** What a contract says, and what is left for `build.dbt`. */
interface Split {
  readonly contract: ValueMap;
  readonly dbt: ValueMap;
}

const DOC_CALL = /\{\{-?\s*doc\(\s*(?:['"]\w+['"]\s*,\s*)?['"]([^'"]+)['"]\s*\)\s*-?\}\}/g;

/** A contract shows its texts as they are, so one that needs Jinja stays with dbt. */
function describe(written: ValueMap, docs: TableSource['docs']): Split {
  const description = textOf(written.description)
    ?.replace(DOC_CALL, (call, name: string) => docs.get(name) ?? call)
    .trim();
  const isLive = hasJinja(
    textOf(written.description)?.replace(DOC_CALL, (call, name: string) => (docs.has(name) ? '' : call)) ?? '',
  );
  const meta = { ...mapOf(written.meta), ...mapOf(mapOf(written.config).meta) };
  const liveKeys = Object.keys(meta).filter((key) => hasJinja(JSON.stringify(meta[key])));
  const plainMeta = without(meta, liveKeys);
  const config = filled({ ...mapOf(written.config), meta: without(meta, Object.keys(plainMeta)) });
  return {
    contract: { description: isLive ? null : (description ?? null), meta: plainMeta },
    dbt: { description: isLive ? (written.description ?? null) : null, config },
  };
}

function columnOf(source: TableSource, built: BuiltColumn, written: ValueMap, tests: readonly DataTest[]): Split {
  const { contract, dbt } = describe(written, source.docs);
  const rules = tests.map((test) => asRule(test, source.severity));
  const rest = filled({
    ...without(written, ['name', 'data_type', 'meta', 'tests', 'data_tests', 'quote']),
    ...dbt,
    data_tests: tests.filter((_, index) => rules[index] === undefined).map(asProperties),
  });
  return {
    contract: filled({
      name: built.name,
      type: built.type,
      description: contract.description,
      pii: built.pii || piiMark(written),
      meta: without(mapOf(contract.meta), ['pii']),
      rules: rules.filter((rule): rule is Value => rule !== undefined),
    }),
    dbt: Object.keys(rest).length === 0 ? {} : { name: built.name, ...rest },
  };
}

/** A table file for a model. What a contract cannot say goes under `build.dbt`, where dbt still gets it. */
export function tableOf(source: TableSource): ValueMap {
  const { properties } = source;
  const written = listOf(properties.columns).map(mapOf);
  const all = [
    ...written.flatMap((column) =>
      dataTestsOf(column).map((test) => ({
        ...test,
        arguments: { column_name: column.name ?? null, ...test.arguments },
      })),
    ),
    ...dataTestsOf(properties),
  ].map((test): DataTest => ({ ...test, config: { ...source.testConfig, ...test.config } }));
  const isOf = (name: Value | undefined, built: BuiltColumn): boolean =>
    String(name).toLowerCase() === built.name.toLowerCase();

  // The columns are the warehouse's. The tests of any other name, such as an expression, become the model's.
  const columns = source.columns.map((built) => {
    const tests = all.filter((test) => isOf(test.arguments.column_name, built));
    const bare = tests.map((test) => ({ ...test, arguments: without(test.arguments, ['column_name']) }));
    return columnOf(source, built, written.find(({ name }) => isOf(name, built)) ?? {}, bare);
  });
  const modelTests = all.filter((test) => !source.columns.some((built) => isOf(test.arguments.column_name, built)));
  const { contract, dbt } = describe(properties, source.docs);
  const overrides = filled({
    ...without(properties, ['name', 'meta', 'tests', 'data_tests']),
    ...dbt,
    data_tests: modelTests.map(asProperties),
    columns: columns.map((column) => column.dbt).filter(({ name }) => name !== undefined),
  });
  return filled({
    name: source.name,
    ...contract,
    columns: columns.map((column) => column.contract),
    build: filled({ ...source.build, dbt: overrides }),
  });
}
