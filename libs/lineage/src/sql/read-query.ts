import { MAX_SQL_LENGTH, type QueryParser } from './parse/parse.js';
import { asTable } from './resolve/aliases.js';
import { NO_INPUTS } from './resolve/from.js';
import { resolveQuery } from './resolve/query.js';
import { Reading } from './resolve/reading.js';
import { resultOf } from './resolve/result.js';
import { tableNames } from './table-names.js';
import type { QueryLineage, TableLookup } from './types.js';
import { Unreadable } from './unreadable.js';

/** What a query gives and reads. Whatever is not understood is in `unknown`, with the reason. */
export function readQuery(sql: string, parser: QueryParser, lookup: TableLookup): QueryLineage {
  const { dialect } = parser;
  try {
    const parsed = parser.parse(sql);
    const reading = new Reading(dialect, lookup, parsed, resolveQuery);
    const output = resolveQuery(parsed.tree, { ...NO_INPUTS, reading, cte: () => undefined });
    if (reading.unread.size > 0) reading.refuse('a select list');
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
