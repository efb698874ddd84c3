import { lineFinder } from '#core';
import { type ColumnId, type ColumnUse, columnName, type Origin } from '#lineage';
import { type Call, callText } from '../manifest/calls.js';
import type { AnalysedColumn, Analysis, Spot } from './analysis.js';
import { Shapes, UNKNOWN_SHAPE } from './shapes.js';

const STRENGTH = ['counted', 'copied', 'derived'];

function keepFirst<T>(items: Map<string, T>, key: string, item: T): void {
  if (!items.has(key)) items.set(key, item);
}

/** The column of this name in each of the tables. */
export function copiesOf(tables: readonly string[], column: string): Origin[] {
  return tables.map((relation) => ({ relation, column, flow: 'copied' }));
}

/** The output of a run that has further columns than those that it lists. */
interface OpenOutput {
  readonly listed: readonly string[];
  readonly passesOn: readonly string[];
  readonly unknown: string | undefined;
}

/** Gathers what the runs of one node find. Every `at` is an offset in its template. */
export class Collector {
  isEnabled = false;
  /** Whether dbt could run a part of the Jinja that no run went through, so that reads may have been missed. */
  hasUnvisitedCode = false;
  /** The relations that a hook or a query of the Jinja puts values into. */
  readonly writes = new Set<string>();
  readonly shapes: Shapes;
  readonly #spotAt: (offset: number) => Spot;
  readonly #columns = new Map<string, { line: number; from: Map<string, Origin>; unknown?: string }>();
  readonly #openOutputs = new Map<string, OpenOutput>();
  readonly #filters = new Map<string, ColumnId>();
  readonly #uses = new Map<string, ColumnUse>();
  readonly #reads = new Map<string, Analysis['reads'][number]>();
  readonly #calls = new Map<string, Analysis['calls'][number]>();
  readonly #typed = new Map<string, Analysis['typed'][number]>();
  readonly #missing = new Map<string, Analysis['missing'][number]>();
  #unknown: Analysis['unknown'];
  #doubtOfAll: string | undefined;

  constructor(text: string, hasContract: boolean) {
    this.shapes = new Shapes(hasContract);
    this.#spotAt = lineFinder(text);
  }

  get hasUnknown(): boolean {
    return this.#unknown !== undefined;
  }

  get isInDoubt(): boolean {
    return this.#doubtOfAll !== undefined;
  }

  /** Notes something unknown that leaves the columns as they are. */
  unknown(reason: string, at: number): void {
    this.#unknown ??= { reason, line: this.#spotAt(at).line };
  }

  /** Notes something unknown that could put anything into any column. */
  doubt(reason: string, at: number): void {
    this.unknown(reason, at);
    this.#doubtOfAll ??= reason;
  }

  /** Notes a run whose SQL is not known at all. */
  failure(reason: string, at: number): void {
    this.doubt(reason, at);
    this.isEnabled = true;
    this.hasUnvisitedCode = true;
    this.column('*', 0, []);
    this.shapes.add(UNKNOWN_SHAPE);
  }

  column(name: string, at: number, from: readonly Origin[], unknown?: string): void {
    const column = this.#columns.get(name) ?? { line: this.#spotAt(at).line, from: new Map<string, Origin>(), unknown };
    this.#columns.set(name, column);
    column.unknown ??= unknown;
    for (const origin of from) {
      const key = columnName(origin);
      const before = column.from.get(key);
      if (!before || STRENGTH.indexOf(origin.flow) > STRENGTH.indexOf(before.flow)) column.from.set(key, origin);
    }
  }

  /** Notes the column `*`. In this run, it also stands for the columns that only other runs list. */
  openOutput(output: OpenOutput): void {
    this.column('*', 0, copiesOf(output.passesOn, '*'), output.unknown);
    keepFirst(this.#openOutputs, JSON.stringify(output), output);
  }

  filter(column: ColumnId): void {
    this.#filters.set(columnName(column), column);
  }

  use(used: ColumnId, at: number): void {
    const { relation, column } = used;
    keepFirst(this.#uses, columnName(used), { relation, column, line: this.#spotAt(at).line });
  }

  read({ relation, node }: { readonly relation: string; readonly node?: string }, at: number): void {
    keepFirst(this.#reads, relation, { relation, ...(node !== undefined && { node }), line: this.#spotAt(at).line });
  }

  call({ function: name, names, package: inPackage, version }: Call, at: number): void {
    const call = { function: name, names, ...(inPackage && { package: inPackage }), ...(version && { version }) };
    keepFirst(this.#calls, `${callText(call)}${inPackage}${version}`, { call, spot: this.#spotAt(at) });
  }

  typed(schema: string, table: string, at: number): void {
    keepFirst(this.#typed, `${schema}.${table}`, { schema, table, spot: this.#spotAt(at) });
  }

  missing(name: string, relations: readonly string[], at: number): void {
    keepFirst(this.#missing, `${name} ${relations}`, { name, relations, spot: this.#spotAt(at) });
  }

  analysis(): Analysis {
    for (const { listed, passesOn, unknown } of this.#openOutputs.values()) {
      const isListed = new Set(listed);
      for (const name of this.#columns.keys()) {
        if (!isListed.has(name)) this.column(name, 0, copiesOf(passesOn, name), unknown);
      }
    }
    const columns = [...this.#columns].map(([name, { line, from, unknown = this.#doubtOfAll }]): AnalysedColumn => {
      const column = { name, line, from: [...from.values()] };
      return unknown === undefined ? column : { ...column, unknown };
    });
    return {
      isEnabled: this.isEnabled,
      shapes: this.shapes.list(),
      columns,
      filters: [...this.#filters.values()],
      uses: [...this.#uses.values()],
      reads: [...this.#reads.values()],
      writes: [...this.writes],
      calls: [...this.#calls.values()],
      typed: [...this.#typed.values()],
      missing: [...this.#missing.values()],
      ...(this.#unknown && { unknown: this.#unknown }),
    };
  }
}
