import { groupBy, listed, type NamedProduct, quoted, type Table } from '#core';
import { typeObjection } from './types.js';

function tableRefusals({ name: table, columns }: Table): string[] {
  const names = columns.map(({ name }) => name);
  const alike = [...groupBy(names, (name) => name.toLowerCase()).values()].filter((same) => same.length > 1);
  return [
    ...alike.map(
      (same) =>
        `Trino ignores the case of names, so ${listed(same.map(quoted))} of ${quoted(table)} are one column; rename all but one`,
    ),
    ...columns.flatMap(({ name, type }) => {
      const objection = typeObjection(type);
      return objection ? `the column ${quoted(`${table}.${name}`)} cannot be stored: ${objection}` : [];
    }),
  ];
}

export function refusals({ tables }: NamedProduct): string[] {
  return tables.flatMap(tableRefusals);
}
