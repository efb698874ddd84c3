import type { Repo } from '#core';
import { type Run, type TableSchema, Unrenderable } from '#lineage';
import { type Call, callText } from '../manifest/calls.js';
import { manifestFault } from '../manifest/graph.js';
import { NoBuild } from './context/objects.js';
import type { TableName } from './context/relations.js';
import type { MacroFinder } from './macros.js';
import { type DbtNode, relationName } from './nodes.js';
import { type ConditionalShape, type Shape, shapeIn, UNKNOWN_SHAPE } from './shapes.js';
import { type KnownTable, knownTable, stored } from './tables.js';
import type { Target } from './targets.js';

export interface ReadTable extends KnownTable {
  readonly shape: Shape;
  /** Whether the template got its name from `ref()` or `source()`. */
  readonly isCalled: boolean;
}

/** What is the same in every run of a node. */
export interface Known {
  /** The columns that a node's SQL can give, where they may be asked for. */
  shapesOf(key: string): readonly ConditionalShape[];
  targetsOf(call: Call): readonly Target[];
  readonly macros: MacroFinder;
}

/** The tables around a node, as one run finds them. */
export class Surroundings {
  readonly calls: { readonly call: Call; readonly at: number }[] = [];
  readonly statements: { readonly sql: string; readonly at: number }[] = [];
  /** Whether the template was given a list of columns that may leave some out. */
  isDescribed = false;
  readonly #called = new Map<string, Target>();
  readonly #tables = new Map<string, ReadTable>();

  constructor(
    readonly repo: Repo,
    readonly node: DbtNode,
    readonly run: Run,
    readonly known: Known,
  ) {}

  #keyOf({ schema, alias }: TableName): string {
    return `${stored(this.repo, schema || '_')}.${stored(this.repo, alias)}`.toLowerCase();
  }

  /** Records a `ref()` or `source()`, and gives its table. */
  called(call: Call): TableName {
    this.calls.push({ call, at: this.run.site });
    const targets = this.known.targetsOf(call);
    const target = targets[this.run.choose(targets.length)];
    if (target === undefined) {
      // dbt would stop here too. Packages have branches for models that their users may add.
      if (!this.run.followsDefaults && manifestFault(this.repo) === null) throw new NoBuild('error');
      this.run.doubt(`${callText(call)} is not in the manifest`);
      return { schema: call.names.at(-2) ?? '', alias: call.names.at(-1) ?? '' };
    }
    if (target.query !== undefined) {
      this.run.doubt(`the external_location of ${callText(call)} is a query`);
      this.sent(target.query);
    }
    const key = this.#keyOf(target);
    const other = this.#called.get(key);
    if (other?.node && target.node && other.node !== target.node)
      this.run.doubt(`two models are called ${relationName(target)}`);
    this.#called.set(key, target);
    return target;
  }

  get calledTargets(): Target[] {
    return [...this.#called.values()];
  }

  /** Records SQL that runs beside the node's own. */
  sent(sql: string): void {
    this.statements.push({ sql, at: this.run.site });
  }

  #find(name: TableName, target: Target | undefined): Omit<ReadTable, 'isCalled'> {
    const byName = knownTable(this.repo, target?.schema ?? name.schema, target?.alias ?? name.alias);
    const isSelf = this.#keyOf(name) === this.#keyOf(this.node);
    const node = byName.isContract ? undefined : (target?.node ?? (isSelf ? this.node.key : byName.node));
    const table = node === undefined ? byName : { relation: target ? relationName(target) : byName.relation, node };
    if (node !== undefined) return { ...table, shape: shapeIn(this.run, this.known.shapesOf(node)) };
    const { columns, isContract } = byName;
    return {
      ...table,
      shape: columns ? { columns, ...(!isContract && { isDescribed: true }) } : UNKNOWN_SHAPE,
    };
  }

  table(name: TableName): ReadTable {
    const key = this.#keyOf(name);
    const table = this.#tables.get(key);
    const isCalled = this.#called.has(key);
    if (table?.isCalled === isCalled) return table;
    const read = { ...(table ?? this.#find(name, this.#called.get(key))), isCalled };
    this.#tables.set(key, read);
    return read;
  }

  /** `undefined` where some are not known. */
  columnsOf(name: TableName): readonly string[] | undefined {
    const mark = this.run.markIn(relationName(name));
    if (mark) throw new Unrenderable(`it depends on ${mark.origin}`);
    const { shape } = this.table(name);
    this.isDescribed ||= shape.isDescribed === true;
    return shape.open ? undefined : shape.columns;
  }

  /** For a name in the SQL. One without a schema could be any table on the search path. */
  lookUp(parts: readonly string[], opened: ReadonlySet<string>): TableSchema & { readonly read?: ReadTable } {
    const [schema, alias = ''] = [parts.at(-2), parts.at(-1)];
    if (schema === undefined) return { id: alias, columns: [], open: true };
    const read = this.table({ schema, alias });
    return {
      id: read.relation,
      columns: read.shape.columns,
      open: read.shape.open === true || opened.has(read.relation),
      read,
    };
  }
}
