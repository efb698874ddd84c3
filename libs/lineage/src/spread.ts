import { groupBy } from '#core';
import { columnName } from './graph.js';
import type { ColumnId, Relation } from './model.js';

/**
 * Follows values forwards from some columns, and gives the shortest path to each column that they reach, the starts
 * included. A column that states `pii` is reached, but passes nothing on.
 */
export function spreader(relations: readonly Relation[]): (starts: readonly ColumnId[]) => ColumnId[][] {
  const listed = new Set(relations.flatMap(({ name, columns }) => columns.map((column) => `${name}.${column.name}`)));
  const steps = relations.flatMap(({ name: relation, columns }) =>
    columns.flatMap(({ name: column, from, pii }) =>
      from
        .filter(({ flow }) => flow !== 'counted')
        .map((origin) => ({ origin, to: { relation, column }, stops: pii !== undefined })),
    ),
  );
  // A name that a relation does not list is one of the columns that its `*` stands for.
  const byOrigin = groupBy(steps, ({ origin }) => columnName(origin));
  const unlisted = groupBy(
    steps.filter(({ origin }) => !listed.has(columnName(origin))),
    ({ origin }) => origin.relation,
  );
  return (starts) => {
    const paths = new Map(starts.map((start) => [columnName(start), { last: start, path: [start], stops: false }]));
    for (const { last, path, stops } of paths.values()) {
      const direct = last.column === '*' ? unlisted.get(last.relation) : byOrigin.get(columnName(last));
      for (const step of stops ? [] : [...(direct ?? []), ...(byOrigin.get(`${last.relation}.*`) ?? [])]) {
        const name = columnName(step.to);
        if (!paths.has(name)) paths.set(name, { last: step.to, path: [...path, step.to], stops: step.stops });
      }
    }
    return [...paths.values()].map(({ path }) => path);
  };
}
