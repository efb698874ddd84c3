import { isValueList, isValueMap, type Value, type ValueMap } from '#core';

function merged(base: Value | undefined, extra: Value): Value {
  if (extra === null) return base ?? null;
  if (isValueList(base) && isValueList(extra)) return [...base, ...extra];
  return isValueMap(base) && isValueMap(extra) ? mergedMaps(base, extra, merged) : extra;
}

function mergedMaps(
  base: ValueMap,
  extra: ValueMap,
  merge: (base: Value | undefined, extra: Value, key: string) => Value,
): ValueMap {
  const result = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(extra)) result.set(key, merge(result.get(key), value, key));
  return Object.fromEntries(result);
}

/** dbt refuses a model or column that has both `data_tests` and its older spelling. */
function withDataTests({ tests, ...rest }: ValueMap): ValueMap {
  return tests === undefined ? rest : { ...rest, data_tests: merged(rest.data_tests, tests) };
}

function mergedColumns(base: readonly Value[], extra: Value): Value {
  const given = isValueMap(extra)
    ? Object.entries(extra).map(([name, column]) => ({ ...(isValueMap(column) ? column : {}), name }))
    : extra;
  if (!isValueList(given)) return merged(base, given);
  const byName = new Map<unknown, Value>();
  for (const column of [...base, ...given]) {
    if (isValueMap(column)) byName.set(column.name, merged(byName.get(column.name), withDataTests(column)));
    else byName.set(column, merged(byName.get(column), { name: column }));
  }
  return [...byName.values()];
}

/** Merges a table's `build.dbt` into its model's properties: maps by key, columns by name, lists appended. */
export function withOverrides(model: ValueMap, overrides: ValueMap): ValueMap {
  return mergedMaps(model, withDataTests(overrides), (base, extra, key) =>
    key === 'columns' && isValueList(base) ? mergedColumns(base, extra) : merged(base, extra),
  );
}
