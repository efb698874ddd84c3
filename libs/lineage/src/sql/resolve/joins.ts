import type { JoinConstraint, TableWithJoins } from '../parse/ast.js';
import { missingColumn } from './columns.js';
import { resolveValue } from './expression.js';
import { changed, type Inputs, type Reading, type Scope } from './reading.js';
import { anyColumn, anyNamed, concatenated, type Field, madeFrom, type RowSource, without } from './row-source.js';
import { oneOf, type Value } from './value.js';

type Side = 'left' | 'right';

/** For each kind of join, the sides that a column of `USING` takes its value from. */
const SHARED_FROM: Readonly<Record<string, readonly Side[]>> = {
  Join: ['left', 'right'],
  Inner: ['left', 'right'],
  CrossJoin: ['left', 'right'],
  FullOuter: ['left', 'right'],
  Left: ['left'],
  LeftOuter: ['left'],
  Right: ['right'],
  RightOuter: ['right'],
};

export function sideBySide(left: Inputs, right: Inputs, reading: Reading): Inputs {
  if (left.sources.length === 0) return right;
  const relation = concatenated([left.relation, right.relation]);
  reading.spend((relation.fields.length + relation.rest.length + left.sources.length) / 10);
  return { sources: [...left.sources, ...right.sources], relation };
}

function sharing(names: readonly string[], sides: Record<Side, RowSource>, from: readonly Side[], reading: Reading) {
  const shared = names.map((name): Field => {
    const valueIn = (side: Side): Value => {
      const values = anyNamed(sides[side], name);
      return values.length > 0 ? oneOf(values) : missingColumn(name, [sides[side]], reading);
    };
    const values = { left: valueIn('left'), right: valueIn('right') };
    reading.filter(oneOf([values.left, values.right]));
    return { name, value: oneOf(from.map((side) => values[side])) };
  });
  const others = concatenated([sides.left, sides.right].map((side) => without(side, new Set(names))));
  if (reading.has('usingColumnsFirst') || sides.left.rest.length > 0) {
    return { ...others, fields: [...shared, ...others.fields] };
  }
  const inPlace = sides.left.fields.map((field) => shared.find(({ name }) => name === field.name) ?? field);
  return { ...others, fields: [...inPlace, ...sides.right.fields.filter(({ name }) => !names.includes(name))] };
}

function usingNames(constraint: JoinConstraint, reading: Reading): string[] {
  const names = typeof constraint === 'string' ? [] : (constraint.Using ?? []);
  return names.flatMap((name) => reading.idents(name).map((ident) => reading.name(ident)));
}

function joinedColumns(
  constraint: JoinConstraint,
  both: Inputs,
  sides: Record<Side, RowSource>,
  from: readonly Side[],
  scope: Scope,
): RowSource {
  const { reading } = scope;
  if (constraint === 'None') return both.relation;
  if (constraint === 'Natural') {
    if (both.relation.rest.length > 0 || both.relation.fields.some(({ unnamed }) => unnamed)) {
      const reason = 'a natural join has a side whose columns are not all known';
      return madeFrom(reading.unknownValue(reason, [anyColumn(both.relation)]));
    }
    const names = sides.left.fields.map(({ name }) => name).filter((name) => anyNamed(sides.right, name).length > 0);
    return sharing(names, sides, from, reading);
  }
  if (constraint.Using) return sharing(usingNames(constraint, reading), sides, from, reading);
  reading.filter(resolveValue(constraint.On ?? reading.refuse('a join'), changed(scope, both)));
  return both.relation;
}

export function join(
  left: Inputs,
  right: Inputs,
  operator: TableWithJoins['joins'][number]['join_operator'],
  scope: Scope,
): Inputs {
  const { reading } = scope;
  const [kind = '', constraint = 'None'] = typeof operator === 'string' ? [] : (Object.entries(operator)[0] ?? []);
  const onlyFilters = (kind === 'Semi' || kind === 'Anti') && reading.has('extraJoins');
  const from = onlyFilters ? [] : (SHARED_FROM[kind] ?? reading.refuse('a join'));
  const both = sideBySide(left, right, reading);
  const relation = joinedColumns(constraint, both, { left: left.relation, right: right.relation }, from, scope);
  if (onlyFilters) return left;
  const hidden = new Set(reading.has('usingColumnsUnqualified') ? usingNames(constraint, reading) : []);
  if (hidden.size === 0) return { sources: both.sources, relation };
  return {
    sources: both.sources.map((source) => ({ ...source, relation: without(source.relation, hidden) })),
    relation,
  };
}
