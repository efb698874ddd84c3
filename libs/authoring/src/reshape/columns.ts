import { groupBy, lazy, memoize, type ValueMap } from '#core';
import type { Relation } from '#lineage';
import { dbtValue } from '../edit/yaml-file.js';
import type { Layout } from './layout.js';
import { type Artifacts, type BuiltColumn, isParsedFrom, type ParsedNode } from './manifest.js';
import { piiMark } from './pii-marks.js';
import type { ModelVersion, ResolvedNodes } from './resolved-nodes.js';
import { listOf, mapOf, textOf } from './values.js';

export interface ColumnSources {
  readonly layout: Layout;
  readonly resolved: ResolvedNodes;
  readonly artifacts: Artifacts | undefined;
  /** The lineage of the project as it was before any change. */
  relations(): readonly Relation[];
  /** Set where no contract can be among the parents, so that PII can only come from marks in dbt's properties. */
  readonly isBeforeContracts?: boolean;
  /** The columns that the warehouse is known to have built from a node's present text. */
  readonly known: ReadonlyMap<ModelVersion, readonly BuiltColumn[]>;
}

const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
const named = <T extends { readonly name?: unknown }>(columns: readonly T[] | undefined, name: string): T | undefined =>
  columns?.find((column) => same(String(column.name), name));

/** The name, type and PII of each column of a model, from all that knows any of them. */
export class Columns {
  private readonly index = lazy(() => this.indexRelations());
  private readonly modelVersions: ModelVersion[];
  /** Read before any part changes. */
  private readonly before = new Map<
    ModelVersion,
    { readonly name: string; readonly identifier: string; readonly isParsed: boolean }
  >();
  private readonly properties = memoize(({ node }: ModelVersion): ValueMap => {
    const map = node.entry?.map ?? node.table?.file.root;
    return map ? dbtValue(map) : {};
  });
  private readonly mayHavePii = lazy(() => {
    const parsed = (this.from.artifacts?.nodes ?? []).flatMap(({ keys }) =>
      Object.values(mapOf(keys.columns)).map(mapOf),
    );
    return (
      !this.from.isBeforeContracts ||
      [...parsed, ...this.modelVersions.flatMap((modelVersion) => this.declared(modelVersion))].some(piiMark)
    );
  });
  private readonly traced = new Map<string, BuiltColumn>();

  constructor(private readonly from: ColumnSources) {
    this.modelVersions = [...from.layout.nodes.values()].flatMap(from.resolved.versionsOf);
    for (const modelVersion of this.modelVersions) {
      const { node, parsed, identifier } = modelVersion;
      const isParsed =
        parsed !== undefined && (node.kind !== 'model' || node.files.some(({ text }) => isParsedFrom(parsed, text)));
      this.before.set(modelVersion, { name: node.name, identifier, isParsed });
    }
  }

  /** `undefined` where not even their names are known. `namesFrom` says what to believe where the two differ. */
  of(modelVersion: ModelVersion, namesFrom: 'catalog' | 'sql'): BuiltColumn[] | undefined {
    const built = this.built(modelVersion);
    // Reading the SQL of a large project takes long, and here it would add nothing.
    if (built && namesFrom === 'catalog' && !this.mayHavePii()) return [...built];
    const relation = this.index().ofVersion.get(modelVersion);
    const inSql =
      relation?.resolved && !named(relation.columns, '*') && relation.columns.length > 0 ? relation.columns : undefined;
    // The contract makes dbt refuse the model if its properties leave a column out.
    const declared = this.declared(modelVersion).length > 0 ? this.declared(modelVersion) : undefined;
    const names = (namesFrom === 'sql' ? (inSql ?? built) : (built ?? inSql)) ?? declared;
    return names?.map(({ name }) =>
      this.column(relation, modelVersion, named(built, String(name))?.name ?? String(name)),
    );
  }

  private built(modelVersion: ModelVersion): readonly BuiltColumn[] | undefined {
    return (
      this.from.known.get(modelVersion) ??
      (this.before.get(modelVersion)?.isParsed ? modelVersion.parsed?.built?.columns : undefined)
    );
  }

  private declared(modelVersion: ModelVersion): ValueMap[] {
    const written = listOf(this.properties(modelVersion).columns).map(mapOf);
    return modelVersion.version === undefined
      ? written
      : Object.values(mapOf(modelVersion.parsed?.keys.columns)).map(mapOf);
  }

  private column(relation: Relation | undefined, modelVersion: ModelVersion | undefined, name: string): BuiltColumn {
    const key = relation && `${relation.name} ${name}`;
    const done = key === undefined ? undefined : this.traced.get(key);
    if (done) return done;
    // An incremental model may read itself.
    if (key) this.traced.set(key, { name, type: undefined });

    const { byName, modelVersionOf, sourceOf } = this.index();
    const trace = (from: string, column: string): BuiltColumn =>
      this.column(byName.get(from), modelVersionOf.get(from), column === '*' ? name : column);
    const source = relation && sourceOf.get(relation.name.toLowerCase());
    const declared =
      named(modelVersion ? this.declared(modelVersion) : Object.values(mapOf(source?.keys.columns)).map(mapOf), name) ??
      {};
    const built = named(modelVersion ? this.built(modelVersion) : source?.built?.columns, name);
    const inSql = named(relation?.columns, name);
    const origins = (inSql?.from ?? []).map((origin) => ({ ...origin, ...trace(origin.relation, origin.column) }));
    const copied =
      origins.length > 0 &&
      !inSql?.unknown &&
      origins.every(({ flow, type }) => flow === 'copied' && type === origins[0]?.type);
    const type =
      textOf(declared.type) ?? built?.type ?? (copied ? origins[0]?.type : undefined) ?? textOf(declared.data_type);

    // Where the SQL is not understood, a column counts as made from those of its name.
    const parents =
      relation?.reads.map((parent) => () => trace(parent, name)) ??
      (modelVersion ? this.from.resolved.parentsOf(modelVersion.node) : []).map(
        (parent) => () => this.column(this.index().ofVersion.get(parent), parent, name),
      );
    const isGuessed = (inSql === undefined || inSql.unknown !== undefined) && parents.some((parent) => parent().pii);
    const isReached = built?.pii === true || isGuessed || origins.some(({ flow, pii }) => pii && flow !== 'counted');
    const column = { name, type, pii: inSql?.pii ?? piiMark(declared) ?? isReached };
    if (key) this.traced.set(key, column);
    return column;
  }

  private indexRelations(): RelationIndex {
    const relations = this.from.relations();
    const byModel = groupBy(
      relations.filter(({ kind }) => kind !== 'port' && kind !== 'source'),
      ({ model }) => model,
    );
    const ofVersion = new Map<ModelVersion, Relation>();
    for (const [modelVersion, { name, identifier }] of this.before) {
      const relation = byModel
        .get(name)
        ?.find((each) => modelVersion.version === undefined || each.name.endsWith(`.${identifier}`));
      if (relation) ofVersion.set(modelVersion, relation);
    }
    const sources = (this.from.artifacts?.nodes ?? []).filter(({ type }) => type === 'source');
    return {
      byName: new Map(relations.map((relation) => [relation.name, relation])),
      ofVersion,
      modelVersionOf: new Map([...ofVersion].map(([modelVersion, { name }]) => [name, modelVersion])),
      sourceOf: new Map(sources.map((source) => [`${source.schema}.${source.identifier}`.toLowerCase(), source])),
    };
  }
}

interface RelationIndex {
  readonly byName: ReadonlyMap<string, Relation>;
  readonly ofVersion: ReadonlyMap<ModelVersion, Relation>;
  readonly modelVersionOf: ReadonlyMap<string, ModelVersion>;
  readonly sourceOf: ReadonlyMap<string, ParsedNode>;
}
