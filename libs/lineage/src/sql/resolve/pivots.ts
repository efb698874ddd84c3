import type { Aliased, Expr, Pivot, Unpivot } from '../parse/ast.js';
import { resolveValue } from './expression.js';
import type { Reading, Scope } from './reading.js';
import { anyColumn, type Field, type RowSource, without } from './row-source.js';
import { CONSTANT, derived, oneOf } from './value.js';

function columnName(expr: Expr, reading: Reading): string {
  return reading.name(expr.Identifier ?? reading.refuse('a pivot on several columns or on an expression'));
}

function valueName({ expr, alias }: Aliased, reading: Reading): string {
  return reading.name(alias ?? expr.Value ?? reading.refuse('a pivot value'));
}

/** The names that a part of the tree mentions, apart from those of functions. */
function namesIn(node: unknown, reading: Reading): string[] {
  if (typeof node !== 'object' || node === null) return [];
  const expr: Expr = node;
  if (expr.Identifier) return [reading.name(expr.Identifier)];
  if (expr.CompoundIdentifier || expr.Subquery || expr.Lambda) reading.refuse('an aggregate of a pivot');
  return Object.entries(node).flatMap(([key, part]) => (key === 'name' ? [] : namesIn(part, reading)));
}

/** `scope` holds the table that is pivoted. */
export function pivoted(pivot: Pivot, scope: Scope): RowSource {
  const { reading } = scope;
  const { aggregate_functions: aggregates, value_column: keys, value_source: source } = pivot;
  reading.expectOnly(pivot, ['table', 'aggregate_functions', 'value_column', 'value_source', 'alias']);
  const key = resolveValue(keys, scope);
  const spent = [
    ...keys.map((expr) => columnName(expr, reading)),
    ...aggregates.flatMap(({ expr }) => namesIn(expr, reading)),
  ];
  const groups = without(scope.relation, new Set(spent));
  reading.filter(derived([key, anyColumn(groups)]));
  const cells = aggregates.map(({ expr, alias }) => ({
    suffix: alias ? `_${reading.name(alias)}` : '',
    value: resolveValue(expr, scope),
    unnamed: !alias && aggregates.length > 1,
  }));
  const values = source.List ?? reading.refuse('a pivot without a list of values');
  reading.spend(values.length * cells.length);
  const fields = values.flatMap((value) => {
    const name = valueName(value, reading);
    // The key chooses the column as the condition of a `case` would.
    return cells.map(
      ({ suffix, ...cell }): Field => ({
        ...cell,
        name: name + suffix,
        value: derived([cell.value, key]),
        offset: reading.offset,
      }),
    );
  });
  return { ...groups, fields: [...groups.fields, ...fields], tables: [] };
}

export function unpivoted(unpivot: Unpivot, scope: Scope): RowSource {
  const { reading } = scope;
  const names = unpivot.columns.map(({ expr }) => columnName(expr, reading));
  const value = oneOf(unpivot.columns.map(({ expr }) => resolveValue(expr, scope)));
  // A row whose value is NULL is left out.
  reading.filter(value);
  const kept = without(scope.relation, new Set(names));
  const added = [
    { name: reading.name(unpivot.name), value: CONSTANT, offset: reading.offset },
    { name: columnName(unpivot.value, reading), value, offset: reading.offset },
  ];
  return { ...kept, fields: [...kept.fields, ...added], tables: [] };
}
