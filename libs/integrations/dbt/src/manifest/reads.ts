import { groupBy, perProduct, perRepo, type Repo, remembered, sortedBy, unique } from '#core';
import { readText } from '../folders.js';
import { type Call, findCall } from './calls.js';
import { type Graph, graphOf, type ProductNode, type Unusable } from './graph.js';
import type { ManifestSource } from './parse.js';

/** A read of something that belongs to another product. */
export interface ForeignRead {
  readonly of: 'node' | 'port' | 'private schema' | 'published schema';
  /** The name of the node, port or schema. */
  readonly name: string;
  /** The folder of the product that it belongs to. */
  readonly owner: string;
  readonly call: Call;
}

/** A model or snapshot that reads beyond its product. */
export interface ReadingNode extends Pick<ProductNode, 'type' | 'name' | 'file' | 'code'> {
  readonly reads: readonly ForeignRead[];
}

type Schema = Omit<ForeignRead, 'call'>;

const schemasOfProduct = perProduct('dbt-schemas', (_repo, { folder: owner, names, outputs }): Schema[] => [
  ...(names ? [{ of: 'private schema', name: names.privateSchema, owner } as const] : []),
  ...(names ? [{ of: 'published schema', name: names.publishedSchema, owner } as const] : []),
  ...outputs.map(({ name }) => ({ of: 'port', name, owner }) as const),
]);

/** By lower-case name, since a warehouse may ignore the case of a schema. */
const schemasOf = perRepo('dbt-schema-owners', (repo) =>
  groupBy(
    repo.folders.flatMap((folder) => schemasOfProduct(repo, folder)),
    ({ name }) => name.toLowerCase(),
  ),
);

function sourceReads(repo: Repo, reader: string, source: ManifestSource): ForeignRead[] {
  const foreign = (name: string): readonly Schema[] => {
    const schemas = schemasOf(repo).get(name.toLowerCase()) ?? [];
    return schemas.some(({ owner }) => owner === reader) ? [] : schemas;
  };
  const call: Call = { function: 'source', names: [source.source_name, source.name] };
  // Where dbt's own quoting is off, people write the quotes themselves.
  const onSchema = foreign(source.schema?.replace(/^"(.*)"$/, '$1') ?? source.source_name);
  const hidden = onSchema.find(({ of }) => of !== 'port');
  if (hidden) return [{ ...hidden, call }];
  const ports = unique([...onSchema, ...foreign(source.source_name).filter(({ of }) => of === 'port')]);
  return ports.map((port) => ({ ...port, call }));
}

function foreignReads(repo: Repo, graph: Graph, node: ProductNode): ForeignRead[] {
  return node.parents.flatMap((id): ForeignRead[] => {
    const source = graph.sources.get(id);
    if (source) return sourceReads(repo, node.product, source);
    const parent = graph.nodes.get(id);
    if (!parent || parent.product === node.product || repo.files.resolve(parent.file) === undefined) return [];
    return [{ of: 'node', name: parent.name, owner: parent.product, call: { function: 'ref', names: [parent.name] } }];
  });
}

/** A product's part of the manifest, or why there is none. */
export type ManifestFacts = { readonly nodes: readonly ReadingNode[] } | Unusable;

/** In an order that does not depend on the manifest's, so that equal reads hash equally. */
export const manifestFacts = remembered('dbt-manifest-part', (repo, folder): ManifestFacts => {
  const graph = graphOf(repo);
  if ('unusable' in graph) return graph;
  const own = sortedBy(graph.byProduct.get(folder) ?? [], ({ file, name }) => `${file}\n${name}`);
  const nodes = own.map((node) => {
    const { type, name, file, code } = node;
    return { type, name, file, code, reads: foreignReads(repo, graph, node) };
  });
  return { nodes: nodes.filter(({ reads }) => reads.length > 0) };
});

export interface DbtReader {
  readonly product: string;
  readonly model: string;
  readonly file: string;
  readonly line: number;
}

const readsByPort = perRepo('dbt-port-reads', (repo) => {
  const reads = repo.folders.flatMap((product) => {
    const facts = manifestFacts(repo, product);
    return ('nodes' in facts ? facts.nodes : []).flatMap((node) =>
      node.reads.filter(({ of }) => of === 'port').map(({ name, call }) => ({ port: name, product, node, call })),
    );
  });
  return groupBy(reads, ({ port }) => port);
});

/** The models of other products that read a table of an output port; none where there is no manifest. */
export function dbtModelsReading(repo: Repo, port: string, table: string): DbtReader[] {
  return (readsByPort(repo).get(port) ?? []).flatMap(({ product, node: { name, file }, call }) => {
    const text = call.names[1] === table ? readText(repo.files, file) : undefined;
    return text === undefined ? [] : [{ product, model: name, file, line: findCall(text, call).line }];
  });
}
