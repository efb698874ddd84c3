import type { ColumnSource, ColumnUse, Flow, OutputColumn, QueryLineage } from '../types.js';
import type { Reading } from './reading.js';
import type { Field, RowSource } from './row-source.js';
import { NamedTable, type Value } from './value.js';

/** Along a path, the later of these wins. */
const ALONG: readonly Flow[] = ['copied', 'derived', 'counted'];
/** Between two paths from one column, the later of these wins. */
const BETWEEN: readonly Flow[] = ['counted', 'copied', 'derived'];

function later(order: readonly Flow[], a: Flow, b: Flow): Flow {
  return order.indexOf(a) > order.indexOf(b) ? a : b;
}

function outputColumn({ name, value, offset = 0 }: Field, reading: Reading): OutputColumn {
  const seen = new Map<Value, Flow>();
  let unknown: string | undefined;
  const pending = [{ node: value, outer: 'copied' as Flow }];
  for (const { node, outer } of pending) {
    const flow = later(ALONG, outer, node.flow);
    const before = seen.get(node);
    if (before && later(BETWEEN, before, flow) === before) continue;
    seen.set(node, flow);
    reading.spend(1 + node.parts.length);
    if (flow !== 'counted') unknown ??= node.unknown;
    for (const part of node.parts) pending.push({ node: part, outer: flow });
  }
  const from: ColumnSource[] = [];
  seen.forEach((flow, { column }) => {
    if (column) from.push({ table: column.table, column: column.column, flow });
  });
  return unknown ? { name, offset, from, unknown } : { name, offset, from };
}

/** The columns behind the values, each with the place of the first value that it is behind. */
function columnsBehind(values: readonly { readonly value: Value; readonly offset: number }[]): ColumnUse[] {
  const columns: ColumnUse[] = [];
  const seen = new Set<Value>();
  for (const { value, offset } of values) {
    const pending = [value];
    for (const node of pending) {
      if (seen.has(node)) continue;
      seen.add(node);
      if (node.column) columns.push({ offset, table: node.column.table, column: node.column.column });
      for (const part of node.parts) pending.push(part);
    }
  }
  return columns;
}

export function resultOf(output: RowSource, reading: Reading): QueryLineage {
  const passesOn = output.rest.flatMap(({ of }) => (of instanceof NamedTable ? [of.id] : []));
  if (passesOn.length < output.rest.length && reading.unknown.length === 0) {
    reading.unknownValue('the fields of a struct or a row become columns, and their names are not known', []);
  }
  const filters = columnsBehind(reading.filters.map((value) => ({ value, offset: 0 })));
  return {
    columns: output.fields.map((field) => outputColumn(field, reading)),
    passesOn: [...new Set(passesOn)],
    complete: output.rest.length === 0,
    hasStar: reading.hasStar,
    filters: filters.map(({ table, column }) => ({ table, column })),
    uses: columnsBehind(reading.uses),
    tables: reading.tables,
    missingColumns: reading.missingColumns,
    unknown: reading.unknown,
  };
}
