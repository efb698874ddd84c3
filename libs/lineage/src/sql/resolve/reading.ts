import { memoize, type SqlDialect, type SqlFeature } from '#core';
import type { Ident, ObjectName, Query, Select, SelectItem, Spanned, Window } from '../parse/ast.js';
import type { Parsed, ParsedQuery } from '../parse/parse.js';
import type { Token } from '../parse/tokens.js';
import type { MissingColumn, TableLookup, TableRead, UnknownPart } from '../types.js';
import { Unreadable } from '../unreadable.js';
import type { RowSource } from './row-source.js';
import { NamedTable, type Value } from './value.js';

/** An item of `FROM`, as a qualified name finds it. */
export interface Source {
  readonly name: string;
  /** True for a table without an alias, whose name may follow its schema's. */
  readonly takesSchema: boolean;
  readonly relation: RowSource;
}

/** What `FROM` offers. */
export interface Inputs {
  readonly sources: readonly Source[];
  readonly relation: RowSource;
}

/** The names that an expression can see. */
export interface Scope extends Inputs {
  readonly reading: Reading;
  readonly outer?: Scope;
  /** A CTE is `undefined` while it cannot be resolved yet. */
  readonly cte: (name: string) => { readonly relation?: RowSource } | undefined;
  readonly windows?: ReadonlyMap<string, Window>;
  /** The lambdas' parameters, which hide columns. */
  readonly parameters?: ReadonlySet<string>;
  /** Names from the select list. A column hides them, unless `rivalsColumns`: then either may be meant. */
  readonly aliases?: { readonly values: (name: string) => readonly Value[]; readonly rivalsColumns: boolean };
  /** Gathers the functions that an item of the select list calls. */
  readonly calls?: { readonly name: string; readonly isWindowed: boolean }[];
}

/** Spells out each member, since a spread would be among the dearest steps of reading a query. */
export function changed(scope: Scope, changes: Partial<Scope>): Scope {
  return {
    reading: scope.reading,
    sources: changes.sources ?? scope.sources,
    relation: changes.relation ?? scope.relation,
    outer: changes.outer ?? scope.outer,
    cte: changes.cte ?? scope.cte,
    windows: changes.windows ?? scope.windows,
    parameters: changes.parameters ?? scope.parameters,
    aliases: changes.aliases ?? scope.aliases,
    calls: changes.calls ?? scope.calls,
  };
}

const MAX_DEPTH = 1200;
const MAX_STEPS = 2_000_000;

function isSet(part: unknown): boolean {
  return Array.isArray(part) ? part.length > 0 : Boolean(part);
}

/** The state of resolving one query. */
export class Reading {
  readonly filters: Value[] = [];
  readonly uses: { readonly value: Value; readonly offset: number }[] = [];
  readonly tables: TableRead[] = [];
  readonly missingColumns: MissingColumn[] = [];
  readonly unknown: UnknownPart[] = [];
  readonly table = memoize((id: string) => new NamedTable(id));
  hasStar = false;
  /** The place of the last name that was read. */
  offset = 0;
  /** The tree that is being read. */
  private piece: Parsed<unknown>;
  /** The `select` of each list whose first items are still to be read. */
  readonly unread: Set<Token | undefined>;
  private depth = 0;
  private steps = 0;

  constructor(
    readonly dialect: SqlDialect,
    readonly lookup: TableLookup,
    private readonly parsed: ParsedQuery,
    /** Queries hold expressions, which hold queries. */
    readonly resolveQuery: (query: Query, scope: Scope) => RowSource,
  ) {
    this.piece = parsed;
    this.unread = new Set(parsed.firstItems.keys());
  }

  /** Reads each item of a select list, those that were parsed apart too. */
  readItems<T>({ select_token: { span }, projection }: Select, read: (item: SelectItem) => T): T[] {
    const select = this.parsed.tokenAt(span.start.column);
    this.unread.delete(select);
    const first = (this.parsed.firstItems.get(select) ?? []).map((item) => {
      this.piece = item;
      return read(item.tree);
    });
    this.piece = this.parsed;
    return first.concat(projection.slice(first.length > 0 ? 1 : 0).map(read));
  }

  has(feature: SqlFeature): boolean {
    return this.dialect.features.has(feature);
  }

  token({ span, value }: Spanned): Token {
    // The parser gives no place for the name of a pivot's aggregate.
    if (span.start.column === 0 && typeof value === 'string' && this.dialect.aggregates.has(value)) {
      return { kind: 'word', value, offset: this.offset, end: this.offset };
    }
    const token = this.piece.tokenAt(span.start.column) ?? this.refuse('a name');
    this.offset = token.offset;
    return token;
  }

  name(ident: Ident): string {
    const { kind, value } = this.token(ident);
    return kind === 'string' ? value.toLowerCase() : value;
  }

  idents(name: ObjectName): Ident[] {
    return name.map((part) => part.Identifier ?? this.refuse('a computed name'));
  }

  /** The place of the first name or literal in a part of the tree. */
  startOf(node: unknown): number {
    return this.firstToken(node)?.offset ?? this.offset;
  }

  private firstToken(node: unknown): Token | undefined {
    if (typeof node !== 'object' || node === null) return undefined;
    let token = 'span' in node ? this.piece.tokenAt((node as Spanned).span.start.column) : undefined;
    for (const key in node) token ??= this.firstToken((node as Record<string, unknown>)[key]);
    return token;
  }

  use(value: Value, offset = this.offset): Value {
    this.uses.push({ value, offset });
    return value;
  }

  filter(value: Value): void {
    this.filters.push(this.use(value));
  }

  /** Notes a part that is not understood, and returns the value that comes of it. */
  unknownValue(reason: string, parts: readonly Value[], offset = this.offset): Value {
    this.unknown.push({ reason, offset });
    return { flow: 'derived', parts, unknown: reason };
  }

  refuse(construct: string): never {
    throw new Unreadable(`the SQL holds ${construct} that is not understood`, this.offset);
  }

  /** Gives up on a node that has any other part than the ones that its reader knows. */
  expectOnly(node: object, known: readonly string[]): void {
    for (const key in node) {
      if (isSet((node as Record<string, unknown>)[key]) && !known.includes(key)) this.refuse(`a clause (${key})`);
    }
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw new Unreadable('the SQL is too large to follow', this.offset);
  }

  nested<T>(read: () => T): T {
    this.spend(1);
    if (++this.depth > MAX_DEPTH) throw new Unreadable('the SQL is nested too deeply', this.offset);
    const result = read();
    this.depth--;
    return result;
  }
}
