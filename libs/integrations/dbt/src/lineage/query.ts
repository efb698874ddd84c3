import { unique } from '#core';
import { type QueryLineage, type QueryParser, readQuery, type TableSchema, tableNames, UNKNOWN_VALUE } from '#lineage';
import type { Collector } from './collector.js';
import { mentionedIn } from './mentions.js';
import { contractsBehind, idOf, noteAdded, noteColumns, noteUnlisted, type ReadQuery, shapeOf } from './outputs.js';
import type { AddedColumn } from './snapshots.js';
import type { Statement } from './statement.js';
import type { ReadTable, Surroundings } from './surroundings.js';

const BEFORE_WRITTEN_TABLE = /\b(update|into|table|view|copy|only|exists)\s*$/i;

/** What dbt makes of a node's query. */
interface Build {
  /** The columns that it holds the node to, if any. */
  readonly contract: readonly string[] | undefined;
  readonly added: readonly AddedColumn[];
  /** Whether a hook or a setting needs one of the query's columns. */
  uses(column: string): boolean;
}

/** Reads the statements of one node. Many runs give the same SQL over the same tables, which is read once. */
export class QueryReader {
  readonly #read = new Map<string, { asked: [readonly string[], string][]; query: QueryLineage }[]>();
  readonly #collected = new Set<QueryLineage>();

  constructor(
    readonly parser: QueryParser,
    readonly collector: Collector,
  ) {}

  #query(sql: string, surroundings: Surroundings, opened: ReadonlySet<string>): QueryLineage {
    const answer = ({ id, columns, open }: TableSchema): string => `${id} ${open} ${columns}`;
    const earlier = this.#read.get(sql) ?? [];
    const same = earlier.find(({ asked }) =>
      asked.every(([name, was]) => answer(surroundings.lookUp(name, opened)) === was),
    );
    if (same) return same.query;
    surroundings.run.spend(sql.length);
    const asked: [readonly string[], string][] = [];
    const query = readQuery(sql, this.parser, (name) => {
      const table = surroundings.lookUp(name, opened);
      asked.push([name, answer(table)]);
      return table;
    });
    this.#read.set(sql, [...earlier, { asked, query }]);
    return query;
  }

  #note(name: readonly string[], at: number, surroundings: Surroundings): ReadTable | undefined {
    const { read } = surroundings.lookUp(name, new Set());
    if (read && !read.isCalled) this.collector.typed(name.at(-2) ?? '', name.at(-1) ?? '', at);
    return read;
  }

  /** For text that is no query. Only the tables that it names are noted. */
  scan({ sql, sourceOf }: Statement, surroundings: Surroundings): ReadTable[] {
    return tableNames(sql, this.parser.dialect).flatMap(({ name, offset }) => {
      const table = this.#note(name, sourceOf(offset), surroundings);
      const isWritten = BEFORE_WRITTEN_TABLE.test(sql.slice(Math.max(0, offset - 100), offset));
      if (table && isWritten) this.collector.writes.add(table.relation);
      return table ?? [];
    });
  }

  /** For SQL that runs beside the node's own, such as a hook. It uses the columns that it mentions of the tables that it names. */
  scanSent(statement: Statement, surroundings: Surroundings): void {
    const isMentioned = mentionedIn([statement.sql]);
    for (const { relation, shape } of unique(this.scan(statement, surroundings))) {
      const columns = shape.columns.filter(isMentioned);
      for (const column of columns) this.collector.use({ relation, column }, statement.sourceOf(0));
    }
  }

  #withTables({ sql }: Statement, surroundings: Surroundings): ReadQuery {
    const strict = this.#query(sql, surroundings, new Set());
    const tables = strict.tables.flatMap(({ name }) => surroundings.lookUp(name, new Set()).read ?? []);
    // A column that a source's description leaves out may still be there.
    const described = unique(tables.filter(({ shape }) => shape.isDescribed).map(({ relation }) => relation));
    const opened = strict.missingColumns.flatMap((missing) => missing.tables.filter((id) => described.includes(id)));
    const query = opened.length > 0 ? this.#query(sql, surroundings, new Set(opened)) : strict;
    const { hasStar } = query;
    const isDescribed = surroundings.isDescribed || (described.length > 0 && hasStar);
    return {
      query,
      tables,
      passesOn: query.complete && isDescribed && hasStar ? described : query.passesOn,
      isOpen: !query.complete && (query.unknown.length > 0 || !strict.complete),
      isDescribed,
    };
  }

  #noteReads({ tables }: QueryLineage, { sourceOf, uncertain }: Statement, surroundings: Surroundings): void {
    const { collector } = this;
    for (const { name, offset } of tables) {
      const at = sourceOf(offset);
      const table = this.#note(name, at, surroundings);
      if (table) collector.read(table, at);
      else if (name.join().includes(UNKNOWN_VALUE)) collector.doubt(`it depends on ${uncertain}`, at);
      else collector.doubt(`it names the table ${name.join('.')} without a schema`, at);
      // It may be a model under another target's alias, or the view of a model's latest version.
      if (table?.isStray && !table.isCalled)
        collector.doubt(`no model or table file is known for ${table.relation}`, at);
    }
  }

  read(statement: Statement, surroundings: Surroundings, { contract, added, uses }: Build): void {
    const { collector } = this;
    const { sql, sourceOf, uncertain } = statement;
    const read = this.#withTables(statement, surroundings);
    const { query, tables } = read;
    const why = (reason: string): string =>
      uncertain && sql.includes(UNKNOWN_VALUE) ? `it depends on ${uncertain}` : reason;
    for (const { reason, offset } of query.unknown) collector.unknown(why(reason), sourceOf(offset));
    this.#noteReads(query, statement, surroundings);
    for (const { name, tables: ids, offset } of query.missingColumns) {
      const contracts = contractsBehind(ids.map((id) => tables.find(({ relation }) => relation === id)));
      const where = ids.length > 0 ? ` in ${ids.join(' or ')}` : '';
      if (contracts) collector.missing(name, contracts, sourceOf(offset));
      else collector.doubt(`the column ${name} is not found${where}`, sourceOf(offset));
    }
    if (!this.#collected.has(query)) noteColumns(collector, query, sourceOf, why);
    this.#collected.add(query);
    const [unknown] = query.complete ? [] : query.unknown;
    noteUnlisted(collector, read, contract, unknown && why(unknown.reason));
    noteAdded(collector, query, added);
    for (const { name, from, offset } of query.columns) {
      if (uses(name)) for (const origin of from) collector.use(idOf(origin), sourceOf(offset));
    }
    collector.shapes.add(shapeOf(read, added), surroundings.run);
  }
}
