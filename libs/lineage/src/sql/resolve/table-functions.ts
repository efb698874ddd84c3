import type { Alias } from '../parse/ast.js';
import { foreignFunction } from './expression.js';
import type { Reading } from './reading.js';
import { type Field, madeFrom, NO_COLUMNS, type RowSource } from './row-source.js';
import { derived, type Value } from './value.js';

export interface TableCall {
  readonly name: readonly string[];
  readonly offset: number;
  readonly args: readonly Value[];
  readonly alias?: Alias;
  readonly with_ordinality?: boolean;
}

/** The columns of a function in `FROM`, under the names that its alias gives them. */
export function tableFunction(call: TableCall, reading: Reading): RowSource {
  const { tableFunctions, functionSchemas } = reading.dialect;
  const { alias, offset } = call;
  const name = call.name.at(-1) ?? '';
  const isOwn = call.name.slice(0, -1).every((part) => functionSchemas.includes(part));
  const declared = isOwn ? tableFunctions.get(name) : undefined;
  const given = (alias?.columns ?? []).map((column) => reading.name(column.name));
  const value = declared ? derived(call.args) : reading.unknownValue(foreignFunction(call.name), call.args, offset);
  reading.filter(value);
  if (!declared) return { ...madeFrom(value), fields: given.map((column) => ({ name: column, value, offset })) };

  const ownNames = declared.length > 0 ? declared : [alias ? reading.name(alias.name) : name];
  const defaults = call.with_ordinality ? [...ownNames, 'ordinality'] : ownNames;
  const names = [...given, ...defaults.slice(given.length)];
  // An array of rows gives a column for each field, so arguments and columns need not pair up.
  const mayHaveMore = name === 'unnest' && reading.has('rowUnnest');
  const fields = names.map((column): Field => ({ name: column, value, offset, unnamed: mayHaveMore }));
  return { ...(mayHaveMore && given.length === 0 ? madeFrom(value) : NO_COLUMNS), fields };
}
