import { groupBy, memoizeWeakly, repeats, unique } from '#core';
import { derived, NamedTable, oneOf, type Value } from './value.js';

export interface Field {
  readonly name: string;
  readonly value: Value;
  /** Where the query defines it. A table's own column has no place. */
  readonly offset?: number;
  /** The warehouse makes the name up, so the field may answer to any. */
  readonly unnamed?: boolean;
}

/** Columns that cannot be listed: the others of an open table, or those that are all made from one value. */
export interface Rest {
  readonly of: NamedTable | Value;
  /** Names that are known not to be among them. */
  readonly except: ReadonlySet<string>;
}

/** The columns of a table, a subquery or a join. With any `rest`, the positions of the fields are in doubt. */
export interface RowSource {
  readonly fields: readonly Field[];
  readonly rest: readonly Rest[];
  /** The tables whose columns all pass into it. */
  readonly tables: readonly string[];
}

export const NO_COLUMNS: RowSource = { fields: [], rest: [], tables: [] };

export function fieldWith(field: Field, value: Value, offset = field.offset): Field {
  return { name: field.name, value, offset, unnamed: field.unnamed };
}

export function madeFrom(value: Value): RowSource {
  return { ...NO_COLUMNS, rest: [{ of: value, except: new Set() }] };
}

export function concatenated(relations: readonly RowSource[]): RowSource {
  const all = { fields: [] as Field[], rest: [] as Rest[], tables: [] as string[] };
  for (const { fields, rest, tables } of relations) {
    for (const field of fields) all.fields.push(field);
    for (const one of rest) all.rest.push(one);
    for (const table of tables) all.tables.push(table);
  }
  if (all.tables.length > 1) all.tables = unique(all.tables);
  return all;
}

export function without(relation: RowSource, names: ReadonlySet<string>): RowSource {
  return {
    fields: relation.fields.filter(({ name }) => !names.has(name)),
    rest: relation.rest.map(({ of, except }) => ({ of, except: new Set([...except, ...names]) })),
    tables: relation.tables,
  };
}

const fieldsByName = memoizeWeakly((fields: readonly Field[]) => groupBy(fields, ({ name }) => name));
/** So many fields are searched sooner than an index of them is made. */
const FEW = 40;

/** The values of the columns that surely have the name. */
export function named({ fields }: RowSource, name: string): Value[] {
  const values: Value[] = [];
  for (const field of fields.length <= FEW ? fields : (fieldsByName(fields).get(name) ?? [])) {
    if (field.name === name) values.push(field.value);
  }
  return values;
}

function unlisted({ rest }: RowSource, name: string): Value[] {
  return rest.filter(({ except }) => !except.has(name)).map(({ of }) => restValue(of, name));
}

/** The values of the columns that may have the name, for when none surely has it. */
export function maybeNamed(relation: RowSource, name: string): Value[] {
  // An unlisted column may push a listed `id` aside, to `id_1`.
  const renumbered = relation.rest.length > 0 && /_\d+$/.test(name) ? name.replace(/_\d+$/, '') : undefined;
  const fields = relation.fields.filter((field) => field.unnamed || field.name === renumbered);
  return [...fields.map(({ value }) => value), ...unlisted(relation, name)];
}

export function anyNamed(relation: RowSource, name: string): Value[] {
  const sure = named(relation, name);
  return sure.length > 0 ? sure : maybeNamed(relation, name);
}

function restValue(of: Rest['of'], name: string): Value {
  return of instanceof NamedTable ? of.column(name) : of;
}

/** A copy of any of the columns. */
export const anyColumn = memoizeWeakly(({ fields, rest }: RowSource) =>
  oneOf([...fields.map(({ value }) => value), ...rest.map(({ of }) => restValue(of, '*'))]),
);

export function wholeRow(relation: RowSource): Value {
  return derived([anyColumn(relation)]);
}

/** Tells equal names apart as DuckDB does: the first column keeps the name, and the next is `name_1`. */
export function withNumberedDuplicates(relation: RowSource): RowSource {
  if (relation.rest.length === 0 && repeats(relation.fields, ({ name }) => name).length === 0) return relation;
  const taken = new Set<string>();
  const lastNumber = new Map<string, number>();
  const fields = relation.fields.map((field) => {
    let { name } = field;
    for (let number = (lastNumber.get(name) ?? 0) + 1; taken.has(name); number++) {
      name = `${field.name}_${number}`;
      lastNumber.set(field.name, number);
    }
    taken.add(name);
    // An unlisted column may come first, and have the name.
    return { ...field, name, value: oneOf([field.value, ...unlisted(relation, name)]) };
  });
  return { ...relation, fields, rest: without(relation, taken).rest };
}
