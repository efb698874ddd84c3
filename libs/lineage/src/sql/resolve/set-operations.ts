import type { SetOperation } from '../parse/ast.js';
import type { Reading } from './reading.js';
import { anyColumn, anyNamed, concatenated, type Field, fieldWith, named, type RowSource } from './row-source.js';
import { oneOf } from './value.js';

function byName(left: RowSource, right: RowSource, reading: Reading): RowSource {
  const both = concatenated([left, right]);
  if (both.fields.some(({ unnamed }) => unnamed)) reading.refuse('a column without a name in UNION BY NAME');
  const fields = [...left.fields, ...right.fields.filter(({ name }) => named(left, name).length === 0)];
  const merged = (field: Field): Field =>
    fieldWith(field, oneOf([left, right].flatMap((side) => anyNamed(side, field.name))));
  return { ...both, fields: fields.map(merged) };
}

function byPosition(left: RowSource, right: RowSource, reading: Reading): RowSource {
  // Without any one of its columns, a side would not fit the other.
  const all = reading.use(oneOf([anyColumn(left), anyColumn(right)]));
  if (left.rest.length === 0 && right.rest.length === 0 && left.fields.length === right.fields.length) {
    const fields = left.fields.map((field, at) =>
      fieldWith(field, oneOf([field.value, right.fields[at]?.value ?? all])),
    );
    return { ...left, fields };
  }
  const isOpen = left.rest.length + right.rest.length > 0;
  const reason = isOpen
    ? 'a union pairs columns by position, and their order is not known'
    : 'the sides of a union have different numbers of columns';
  const unknown = reading.unknownValue(reason, []);
  return {
    fields: left.fields.map((field) => fieldWith(field, oneOf([field.value, unknown]))),
    rest: left.rest.map(({ except }) => ({ of: unknown, except })),
    tables: [],
  };
}

export function combine(
  { op, set_quantifier: quantifier }: SetOperation,
  left: RowSource,
  right: RowSource,
  reading: Reading,
): RowSource {
  reading.spend((left.fields.length + right.fields.length) * (1 + left.rest.length + right.rest.length));
  if (op !== 'Union' || !quantifier.startsWith('All')) reading.filter(oneOf([anyColumn(left), anyColumn(right)]));
  if (op === 'Except') return left;
  return quantifier.endsWith('ByName') ? byName(left, right, reading) : byPosition(left, right, reading);
}
