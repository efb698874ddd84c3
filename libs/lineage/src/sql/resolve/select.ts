import type { Expr, OrderBy, Select, SelectItem } from '../parse/ast.js';
import { resolveValue, windowValue } from './expression.js';
import { resolveFrom } from './from.js';
import { changed, type Scope } from './reading.js';
import { anyColumn, concatenated, named, type RowSource } from './row-source.js';
import { resolveSelectItem } from './select-list.js';
import { oneOf, type Value } from './value.js';

const CLAUSES = [
  ...['select_token', 'flavor', 'distinct', 'projection', 'from', 'selection', 'group_by', 'having'],
  ...['named_window', 'window_before_qualify', 'qualify'],
];

/** The scope of the clauses that may name an output column. */
function seeingOutput(output: RowSource, scope: Scope): Scope {
  return changed(scope, { aliases: { values: (name) => named(output, name), rivalsColumns: true } });
}

/** Marks the keys of `GROUP BY`, `ORDER BY` or `DISTINCT ON` as filters. A key may be a position in the output. */
function filterByKeys(keys: readonly Expr[], output: RowSource, scope: Scope): void {
  const { reading } = scope;
  for (const key of keys) {
    const inner = key.Nested ? [key.Nested] : (key.Tuple ?? (key.Rollup ?? key.Cube ?? key.GroupingSets)?.flat());
    const position = key.Value && reading.token(key.Value);
    if (inner) filterByKeys(inner, output, scope);
    else if (position?.kind !== 'number') reading.filter(resolveValue(key, scope));
    else {
      const field = output.rest.length === 0 ? output.fields[Number(position.value) - 1] : undefined;
      reading.filter(field?.value ?? anyColumn(output));
    }
  }
}

export function resolveOrder(order: OrderBy, output: RowSource, scope: Scope): void {
  const { reading } = scope;
  if (!order.kind.Expressions) reading.filter(anyColumn(output));
  for (const { expr } of order.kind.Expressions ?? []) {
    const outputs = expr.Identifier ? named(output, reading.name(expr.Identifier)) : [];
    if (outputs.length > 0) reading.filter(oneOf(outputs));
    else filterByKeys([expr], output, seeingOutput(output, scope));
  }
}

/** `outer` has no inputs of its own yet. */
export function resolveSelect(select: Select, order: OrderBy | undefined, outer: Scope): RowSource {
  const { reading } = outer;
  reading.expectOnly(select, CLAUSES);
  const aliases = new Map<string, Value[]>();
  const calls: NonNullable<Scope['calls']> = [];
  const scope = changed(changed(outer, resolveFrom(select.from, outer)), {
    windows: new Map(select.named_window.map(([name, window]) => [reading.name(name), window])),
    aliases: { values: (name) => aliases.get(name) ?? [], rivalsColumns: false },
    calls,
  });

  const groupKeys = select.group_by.Expressions?.[0];
  const columnsOf = (item: SelectItem): RowSource => {
    calls.length = 0;
    const columns = resolveSelectItem(item, scope);
    if (!groupKeys && !calls.some(({ name, isWindowed }) => !isWindowed && reading.dialect.aggregates.has(name))) {
      reading.filter(anyColumn(columns));
    }
    if ('ExprWithAlias' in item && reading.has('lateralAliases')) {
      for (const { name, value } of columns.fields) aliases.set(name, [oneOf([...(aliases.get(name) ?? []), value])]);
    }
    return columns;
  };
  const hasList = select.flavor !== 'FromFirstNoSelect';
  const output = concatenated(hasList ? reading.readItems(select, columnsOf) : [columnsOf({ Wildcard: {} })]);

  const late = seeingOutput(output, scope);
  for (const [, window] of select.named_window) windowValue(window, late);
  reading.filter(resolveValue(select.selection, scope));
  reading.filter(resolveValue([select.having, select.qualify], late));
  filterByKeys(groupKeys ?? [], output, late);
  if (select.distinct === 'Distinct') reading.filter(anyColumn(output));
  else if (typeof select.distinct === 'object') filterByKeys(select.distinct.On, output, late);
  if (order) resolveOrder(order, output, scope);
  return output;
}
