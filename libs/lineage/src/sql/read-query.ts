import type { SqlDialect } from '#core';
import { MAX_SQL_LENGTH, type ParsedQuery, parseQuery } from './parse/parse.js';
import { asTable } from './resolve/aliases.js';
import { NO_INPUTS } from './resolve/from.js';
import { resolveQuery } from './resolve/query.js';
import { Reading } from './resolve/reading.js';
import { resultOf } from './resolve/result.js';
import { tableNames } from './table-names.js';
import type { QueryLineage, TableLookup } from './types.js';
import { Unreadable } from './unreadable.js';

const KEPT_PARSES = 8;
const recent: { readonly sql: string; readonly dialect: SqlDialect; readonly parsed: ParsedQuery }[] = [];

/** The branches of a model often give the same text, over tables with other columns. */
function parsedAgain(sql: string, dialect: SqlDialect): ParsedQuery {
  const kept = recent.find((one) => one.sql === sql && one.dialect === dialect);
  if (kept) return kept.parsed;
  const parsed = parseQuery(sql, dialect);
  if (recent.push({ sql, dialect, parsed }) > KEPT_PARSES) recent.shift();
  return parsed;
}

/** What a query gives and reads. Whatever is not understood is in `unknown`, with the reason. */
export function readQuery(sql: string, dialect: SqlDialect, lookup: TableLookup): QueryLineage {
  try {
    const { query, tokens } = parsedAgain(sql, dialect);
    const reading = new Reading(dialect, lookup, tokens, resolveQuery);
    const output = resolveQuery(query, { ...NO_INPUTS, reading, cte: () => undefined });
    return resultOf(asTable(output, reading), reading);
  } catch (cause) {
    const failure = cause instanceof RangeError ? new Unreadable('the SQL is nested too deeply') : cause;
    if (!(failure instanceof Unreadable)) throw failure;
    const names = tableNames(sql.slice(0, MAX_SQL_LENGTH), dialect);
    return {
      columns: [],
      passesOn: [],
      complete: false,
      hasStar: false,
      filters: [],
      uses: [],
      tables: names.map((table) => ({ ...table, table: lookup(table.name).id })),
      missingColumns: [],
      unknown: [{ reason: failure.message, offset: failure.offset }],
    };
  }
}
