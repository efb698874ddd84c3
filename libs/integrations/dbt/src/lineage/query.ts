import { type SqlDialect, unique } from '#core';
import {
  type ColumnId,
  type ColumnRef,
  type QueryLineage,
  readQuery,
  type TableSchema,
  tableNames,
  UNKNOWN_VALUE,
} from '#lineage';
import type { Findings } from './findings.js';
import type { ReadTable, Surroundings } from './surroundings.js';

/** Rendered SQL. */
export interface Statement {
  readonly sql: string;
  /** From an offset in `sql` to one in the template. */
  sourceOf(offset: number): number;
  /** What the first unknown value in it was. */
  readonly uncertain: string | undefined;
}

const STAR = /(?:select|distinct|[,.)])\s*\*|columns\s*\(|^\s*from\b/i;
const BEFORE_WRITTEN_TABLE = /\b(update|into|table|view|copy|only|exists)\s*$/i;
const SNAPSHOT_COLUMNS = ['dbt_scd_id', 'dbt_updated_at', 'dbt_valid_from', 'dbt_valid_to'];

function idOf({ table, column }: ColumnRef): ColumnId {
  return { relation: table, column };
}

/** `undefined` unless each table is a contract, or a helper that hands on whole contracts. */
function contractsBehind(tables: readonly (ReadTable | undefined)[]): string[] | undefined {
  const lists = tables.map((table) => (table?.isContract ? [table.relation] : table?.shape.contracts));
  return lists.length > 0 && lists.every((list) => list !== undefined) ? unique(lists.flat()) : undefined;
}

/** Reads the statements of one node. Many runs give the same SQL over the same tables, which is read once. */
export class QueryReader {
  readonly #read = new Map<string, { asked: [readonly string[], string][]; query: QueryLineage }[]>();

  constructor(
    readonly dialect: SqlDialect,
    readonly findings: Findings,
  ) {}

  #query(sql: string, world: Surroundings, opened: ReadonlySet<string>): QueryLineage {
    const answer = ({ id, columns, open }: TableSchema): string => `${id} ${open} ${columns}`;
    const earlier = this.#read.get(sql) ?? [];
    const same = earlier.find(({ asked }) => asked.every(([name, was]) => answer(world.lookUp(name, opened)) === was));
    if (same) return same.query;
    world.run.spend(sql.length);
    const asked: [readonly string[], string][] = [];
    const query = readQuery(sql, this.dialect, (name) => {
      const table = world.lookUp(name, opened);
      asked.push([name, answer(table)]);
      return table;
    });
    this.#read.set(sql, [...earlier, { asked, query }]);
    return query;
  }

  #note(name: readonly string[], at: number, world: Surroundings): ReadTable | undefined {
    const { read } = world.lookUp(name, new Set());
    if (read && !read.isCalled) this.findings.typed(name.at(-2) ?? '', name.at(-1) ?? '', at);
    return read;
  }

  /** For text that is no query, such as a hook. Only the tables that it names are noted. */
  scan({ sql, sourceOf }: Statement, world: Surroundings): void {
    for (const { name, offset } of tableNames(sql, this.dialect)) {
      const table = this.#note(name, sourceOf(offset), world);
      const isWritten = BEFORE_WRITTEN_TABLE.test(sql.slice(Math.max(0, offset - 100), offset));
      if (table && isWritten) this.findings.writes.add(table.relation);
    }
  }

  /** `contract` has the columns that dbt holds the node to, if any. */
  read(statement: Statement, world: Surroundings, contract: readonly string[] | undefined): void {
    const { findings } = this;
    const { sql, sourceOf } = statement;
    let query = this.#query(sql, world, new Set());
    const tables = new Map<string, ReadTable>();
    for (const { name, offset } of query.tables) {
      const table = this.#note(name, sourceOf(offset), world);
      if (table) tables.set(table.relation, table);
      if (table) findings.read(table, sourceOf(offset));
      else findings.doubt(`it names the table ${name.join('.')} without a schema`, sourceOf(offset));
    }
    // A column that a source's description leaves out may still be there.
    const described = [...tables.values()].filter(({ shape }) => shape.isDescribed).map(({ relation }) => relation);
    const opened = query.missingColumns.flatMap((missing) => missing.tables.filter((id) => described.includes(id)));
    const listed = query.complete && opened.length > 0;
    if (opened.length > 0) query = this.#query(sql, world, new Set(opened));

    const why = (reason: string): string =>
      statement.uncertain && sql.includes(UNKNOWN_VALUE) ? `it depends on ${statement.uncertain}` : reason;
    for (const { reason, offset } of query.unknown) findings.unknown(why(reason), sourceOf(offset));
    for (const { name, tables: ids, offset } of query.missingColumns) {
      const contracts = contractsBehind(ids.map((id) => tables.get(id)));
      if (contracts) findings.missing(name, contracts, sourceOf(offset));
      else
        findings.doubt(
          `the column ${name} is not found${ids.length > 0 ? ` in ${ids.join(' or ')}` : ''}`,
          sourceOf(offset),
        );
    }
    for (const column of query.filters) findings.filter(idOf(column));
    for (const use of query.uses) findings.use(idOf(use), sourceOf(use.offset));
    for (const { name, offset, from, unknown } of query.columns) {
      findings.column(
        name,
        sourceOf(offset),
        from.map((one) => ({ ...idOf(one), flow: one.flow })),
        unknown && why(unknown),
      );
    }
    const names = query.columns.map(({ name }) => name);
    const isDescribed = world.isDescribed || (described.length > 0 && STAR.test(sql));
    const passesOn = query.complete && isDescribed && STAR.test(sql) ? described : query.passesOn;
    const copies = (column: string) => passesOn.map((relation) => ({ relation, column, flow: 'copied' as const }));
    const [unknown] = query.complete ? [] : query.unknown;
    if (contract && passesOn.length > 0) {
      for (const name of contract.filter((one) => !names.includes(one)))
        findings.column(name, 0, copies(name), unknown && why(unknown.reason));
    } else if (!query.complete && (unknown || !listed)) {
      const reason = unknown ? why(unknown.reason) : `the columns of ${passesOn.join(' and ')} are not known`;
      findings.column('*', 0, copies('*'), unknown && reason);
      findings.unknown(reason, 0);
    }
    const added = world.node.type === 'snapshot' ? this.#snapshotColumns(query, world) : [];
    const isOpen = !query.complete && (unknown !== undefined || !listed);
    const doubts = {
      ...(isOpen && { open: true as const }),
      ...((isDescribed || added.length > 0) && { isDescribed: true as const }),
    };
    const read = [...tables.values()];
    const handsOnAll =
      query.unknown.length === 0 && read.every(({ shape }) => shape.columns.every((name) => names.includes(name)));
    const contracts = handsOnAll && Object.keys(doubts).length === 0 ? contractsBehind(read) : undefined;
    findings.shapes.add({ columns: [...names, ...added], ...doubts, ...(contracts && { contracts }) }, world.run);
  }

  /** dbt adds a hash of the key and the time, and copies of the time. */
  #snapshotColumns({ columns }: QueryLineage, { node }: Surroundings): string[] {
    const { unique_key: keys, updated_at: time = '' } = node.config;
    for (const name of SNAPSHOT_COLUMNS) {
      const words = new Set(`${name === 'dbt_scd_id' ? keys : ''} ${time}`.toLowerCase().match(/\w+/g));
      const used = columns.filter((column) => keys === undefined || words.has(column.name.toLowerCase()));
      const from = used.flatMap((column) => column.from).filter(({ flow }) => flow !== 'counted');
      this.findings.column(
        name,
        0,
        from.map((one) => ({ ...idOf(one), flow: 'derived' })),
        used.find(({ unknown }) => unknown)?.unknown,
      );
    }
    return SNAPSHOT_COLUMNS;
  }
}
