import type { Alias } from '../parse/ast.js';
import type { Reading } from './reading.js';
import { anyColumn, madeFrom, type RowSource, withNumberedDuplicates } from './row-source.js';

/** The columns of a query as those who read it see them. */
export function asTable(relation: RowSource, reading: Reading): RowSource {
  if (!reading.has('numberedDuplicates')) return relation;
  reading.spend(relation.fields.length * relation.rest.length);
  return withNumberedDuplicates(relation);
}

/** Applies the list in `AS t (a, b)`, which renames columns by their position. */
export function renamed(relation: RowSource, alias: Alias | undefined, reading: Reading): RowSource {
  const names = (alias?.columns ?? []).map(({ name }) => ({ name: reading.name(name), offset: reading.offset }));
  if (names.length === 0) return asTable(relation, reading);
  if (relation.rest.length > 0 || names.length > relation.fields.length) {
    const reason = 'columns are renamed by position, and their order is not known';
    const value = reading.unknownValue(reason, [reading.use(anyColumn(relation))]);
    return { ...madeFrom(value), fields: names.map((name) => ({ ...name, value })) };
  }
  const fields = relation.fields.map((field, at) => {
    const name = names[at];
    return name ? { ...name, value: reading.use(field.value, name.offset) } : field;
  });
  return asTable({ fields, rest: [], tables: [] }, reading);
}
