import { quoted } from '#core';
import type { Ident } from '../parse/ast.js';
import type { Reading, Scope } from './reading.js';
import { maybeNamed, named, type RowSource, wholeRow } from './row-source.js';
import { CONSTANT, derived, oneOf, type Value } from './value.js';

/** All that a name may mean. Where warehouses differ on which meaning wins, each is kept. */
interface Meanings {
  readonly values: Value[];
  /** True if one of the values surely has the name. */
  isSure: boolean;
  readonly searched: RowSource[];
}

function outwards(scope: Scope): Scope[] {
  const scopes: Scope[] = [];
  for (let at: Scope | undefined = scope; at; at = at.outer) scopes.push(at);
  return scopes;
}

/** Adds the relation's columns of that name, and tells whether the search can end. */
function search(found: Meanings, relation: RowSource, name: string, reading: Reading, isField = false): boolean {
  const sure = named(relation, name);
  reading.spend(sure.length > 0 ? sure.length : 1 + relation.fields.length / 20 + relation.rest.length);
  const values = sure.length > 0 ? sure : maybeNamed(relation, name);
  if (values.length > 0) found.values.push(isField ? derived(values) : oneOf(values));
  found.searched.push(relation);
  found.isSure ||= sure.length > 0;
  return sure.length > 0;
}

export function bareMeanings(name: string, scope: Scope): Meanings {
  const found: Meanings = { values: [], isSure: false, searched: [] };
  for (const { relation, sources, aliases, parameters, reading } of outwards(scope)) {
    // A parameter is made from the lambda's sibling arguments, which the call's value holds already.
    if (parameters?.has(name)) return { ...found, values: [...found.values, CONSTANT], isSure: true };
    const isColumn = search(found, relation, name, reading);
    if (isColumn && !aliases?.rivalsColumns) break;
    const others = [...(aliases?.values(name) ?? [])];
    if (!isColumn) others.push(...sources.filter((one) => one.name === name).map((one) => wholeRow(one.relation)));
    found.values.push(...others);
    found.isSure ||= others.length > 0;
    if (isColumn) break;
  }
  return found;
}

/** A source that the first `length` parts of a name stand for. */
interface Qualifier {
  readonly relation: RowSource;
  readonly length: number;
}

function qualifying(parts: readonly string[], { sources, reading }: Scope): Qualifier[] {
  reading.spend(sources.length / 20);
  const found: Qualifier[] = [];
  for (const source of sources) {
    for (let length = 1; length <= (source.takesSchema ? 3 : 1); length++) {
      if (parts[length - 1] === source.name) found.push({ relation: source.relation, length });
    }
  }
  return found;
}

export function meaningsOf(parts: readonly string[], scope: Scope): Meanings {
  const first = parts[0] ?? '';
  if (parts.length === 1) return bareMeanings(first, scope);
  const found: Meanings = { values: [], isSure: false, searched: [] };
  let startsWithTable = false;
  for (const at of outwards(scope)) {
    const tables = qualifying(parts.slice(0, -1), at);
    for (const { relation, length } of tables) {
      search(found, relation, parts[length] ?? '', at.reading, length + 1 < parts.length);
    }
    const isNamedHere = tables.some(({ length }) => length === 1);
    startsWithTable ||= isNamedHere;
    if (found.isSure && isNamedHere) break;
    // DuckDB and Trino read `address.street` as a field of a column, unless a table has both names.
    const structs = [...named(at.relation, first), ...(at.aliases?.values(first) ?? [])];
    // DuckDB also reads `alias.total` as the alias `total`.
    if (first === 'alias') structs.push(...(at.aliases?.values(parts[1] ?? '') ?? []));
    if (structs.length > 0) found.values.push(derived(structs));
    if (found.isSure) break;
  }
  if (startsWithTable || found.searched.length > 0) return found;
  const struct = bareMeanings(first, scope);
  return { ...struct, values: struct.values.length > 0 ? [derived(struct.values)] : [], searched: [] };
}

/** The relation behind `name.*`. */
export function relationNamed(parts: readonly string[], scope: Scope): RowSource | undefined {
  for (const at of outwards(scope)) {
    const sources = qualifying(parts, at).filter(({ length }) => length === parts.length);
    if (sources.length > 1) at.reading.refuse('a name for two tables');
    if (sources[0]) return sources[0].relation;
  }
  return undefined;
}

export function missingColumn(name: string, searched: readonly RowSource[], reading: Reading): Value {
  const tables = [...new Set(searched.flatMap((relation) => relation.tables))];
  reading.missingColumns.push({ name, offset: reading.offset, tables });
  return tables.length > 0 ? CONSTANT : reading.unknownValue(`no column ${quoted(name)} is in sight`, []);
}

/** The value of a name such as `email`, `c.email` or `c.address.street`. */
export function resolveName(idents: readonly Ident[], scope: Scope): Value {
  const { reading } = scope;
  const { valueKeywords, systemColumns, functions } = reading.dialect;
  const parts = idents.map((ident) => reading.name(ident));
  const last = parts.at(-1) ?? '';
  const { values, isSure, searched } = meaningsOf(parts, scope);
  if (!isSure && idents.length === 1 && idents.every((ident) => reading.token(ident).kind === 'word')) {
    if (valueKeywords.has(last)) return CONSTANT;
  }
  if (values.length > 0) return reading.use(oneOf(values));
  if (systemColumns.has(last)) return CONSTANT;
  const missing = missingColumn(last, searched, reading);
  const mayBeCall = parts.length > 1 && reading.has('fieldCalls') && functions.has(last);
  return mayBeCall ? derived([missing, ...searched.map(wholeRow)]) : missing;
}
