import { posix } from 'node:path';
import { digest, generatedFrom, groupBy, perRepo, type Repo, readBytes, remembered, sortedBy } from '#core';
import { dbtReads, definesPythonModel, filesIn, readText } from '../folders.js';
import { jinjaTags } from '../jinja/tags.js';
import type { Call } from '../manifest/calls.js';
import { comparable, type Graph, type GraphNode, graphOf, OUTSIDE, projectName } from '../manifest/graph.js';
import type { BuildSettings, NodeConfig } from '../manifest/parse.js';
import { summaryOf } from '../summary.js';

type NodeType = 'model' | 'snapshot' | 'seed' | 'test';

/** A model, seed, snapshot or test: what its place on disk says, and what the manifest adds. */
export interface DbtNode {
  /** Its owner and its file, then its name where a file can hold several. */
  readonly key: string;
  readonly type: NodeType;
  readonly name: string;
  readonly file: string;
  readonly owner: string;
  readonly package: string;
  readonly schema: string;
  readonly alias: string;
  readonly version?: string;
  readonly isLatest: boolean;
  /** The table whose contract it has. */
  readonly table?: string;
  readonly config: NodeConfig;
  /** The settings that Jinja in a YAML file decides, as they are written. */
  readonly templated?: BuildSettings;
  /** As it was parsed, or the Jinja that decides. */
  readonly enabled: boolean | string;
  /** Its template, where that is not a file of the repo. */
  readonly code?: string;
  /** For a generic test: its arguments as JSON, and the macros that it calls. */
  readonly generic?: { readonly kwargs: string; readonly macros: readonly string[] };
}

/** What `dbt parse` saw of a node. It stands apart, so that a parse does not make its SQL be read again. */
export interface ParsedNode {
  readonly codeDigest?: string;
  readonly calls: readonly Call[];
}

export function ownerOf(key: string): string {
  return key.slice(0, key.indexOf(':'));
}

function keyOf({ owner, file, name, resource_type: type, isOwn, id }: GraphNode): string {
  if (!isOwn) return `${owner}:${id}:${file}`;
  return type === 'snapshot' || dbtReads(`/${file}`, 'yml') ? `${owner}:${file}:${name}` : `${owner}:${file}`;
}

function fromManifest(node: GraphNode, project: string): DbtNode {
  const { name, file, owner, version, test_metadata: test } = node;
  const hasFile = node.isOwn && !dbtReads(`/${file}`, 'yml');
  return {
    key: keyOf(node),
    type: node.resource_type as NodeType,
    name,
    file,
    owner,
    package: node.isOwn ? project : (node.package_name ?? project),
    schema: node.schema ?? '',
    alias: node.alias ?? name,
    ...(version !== undefined && { version }),
    isLatest: version === node.latest_version,
    config: node.config ?? {},
    ...(node.unrendered_config && { templated: node.unrendered_config }),
    enabled: node.unrendered_config?.enabled ?? !node.isDisabled,
    ...(!hasFile && { code: test ? '' : (node.raw_code ?? '') }),
    ...(test && { generic: { kwargs: JSON.stringify(test.kwargs ?? {}), macros: node.depends_on.macros ?? [] } }),
  };
}

function namesIn(repo: Repo, type: NodeType, file: string): string[] {
  const { name, ext } = posix.parse(file);
  if (type === 'seed') return ext.toLowerCase() === '.csv' ? [name] : [];
  if (type === 'model' && ext === '.py') return definesPythonModel(repo.files, file) ? [name] : [];
  if (!dbtReads(file, 'sql') || (type === 'test' && file.includes('/tests/generic/'))) return [];
  if (type !== 'snapshot') return [name];
  const tags = jinjaTags(readText(repo.files, file) ?? '');
  return tags.flatMap(({ text }) => /^\{%[-+]?\s*snapshot\s+(\w+)/.exec(text)?.[1] ?? []);
}

/** What dbt would find in a product's folder now. */
function onDisk(repo: Repo, owner: string, project: string): DbtNode[] {
  const summary = summaryOf(repo, owner);
  return (summary.usesDbt ? summary.dbtFolders : []).flatMap((folder) => {
    const type = folder.slice(0, -1) as NodeType;
    return filesIn(repo.files, summary, folder).flatMap((file) =>
      namesIn(repo, type, file).map((name) => {
        const key = type === 'snapshot' ? `${owner}:${file}:${name}` : `${owner}:${file}`;
        const unparsed = { schema: '', alias: name, isLatest: true, config: {}, enabled: true };
        return { key, type, name, file, owner, package: project, ...unparsed };
      }),
    );
  });
}

/** A test that dpb wrote from a rule without SQL reads its own model and nothing else. */
function isPlainRuleTest(repo: Repo, { type, name, file }: DbtNode): boolean {
  if (type !== 'test' || !/__(primary_key|row_count)(_\d+)?$/.test(name)) return false;
  return generatedFrom(readBytes(repo.files, file) ?? Buffer.of()) !== undefined;
}

function parsedOf(graph: Graph, { raw_code: code, depends_on }: GraphNode): ParsedNode {
  const calls = depends_on.nodes.flatMap((id): Call[] => {
    const [source, node] = [graph.sources.get(id), graph.nodes.get(id)];
    if (source) return [{ function: 'source', names: [source.source_name, source.name] }];
    return node ? [{ function: 'ref', names: [node.name], key: keyOf(node) }] : [];
  });
  return { ...(code !== undefined && { codeDigest: digest(comparable(code)) }), calls };
}

/** An owner's part of the manifest, in an order that does not depend on the manifest's. */
const manifestPart = remembered('dbt-manifest-part', (repo, owner) => {
  const graph = graphOf(repo);
  const nodes = (graph.byOwner.get(owner) ?? []).filter((node) => owner !== OUTSIDE || node.resource_type !== 'test');
  const entries = nodes.map((node) => ({ node: fromManifest(node, projectName(repo)), parsed: parsedOf(graph, node) }));
  return sortedBy(entries, ({ node }) => node.key);
});

export const parsedNodes = perRepo('dbt-parsed-nodes', (repo, owner): ReadonlyMap<string, ParsedNode> => {
  return new Map(manifestPart(repo, owner).map(({ node, parsed }) => [node.key, parsed]));
});

/** The nodes of a product, or those outside the products. Files that are gone are left out. */
export const nodesOf = remembered('dbt-nodes', (repo, owner): DbtNode[] => {
  const parsed = manifestPart(repo, owner).map(({ node }) => node);
  const found = new Map(
    owner === OUTSIDE ? [] : onDisk(repo, owner, projectName(repo)).map((node) => [node.key, node]),
  );
  for (const node of parsed) {
    const isInRepo = node.package === projectName(repo);
    if (found.has(node.key) || !isInRepo || repo.files.resolve(node.file) !== undefined) found.set(node.key, node);
  }
  const nodes = sortedBy(found.values(), ({ key }) => key).filter((node) => !isPlainRuleTest(repo, node));
  if (owner === OUTSIDE || nodes.length === 0) return nodes;
  const tables = new Map(summaryOf(repo, owner).models.map(({ name, table }) => [name, table]));
  const schema = repo.product(owner)?.names?.privateSchema ?? owner;
  return nodes.map((node) => {
    const table = node.type === 'model' && node.isLatest ? tables.get(node.name) : undefined;
    return { ...node, schema, ...(table !== undefined && { table, alias: table }) };
  });
});

export function relationName({ schema, alias }: Pick<DbtNode, 'schema' | 'alias'>): string {
  return `${schema}.${alias}`;
}

export const nodeIndex = perRepo('dbt-node-index', (repo, owner) => {
  const nodes = nodesOf(repo, owner);
  const tables = nodes.filter(({ type }) => type !== 'test');
  return {
    byKey: new Map(nodes.map((node) => [node.key, node])),
    byName: groupBy(tables, ({ name }) => name),
    byRelation: groupBy(tables, (node) => relationName(node).toLowerCase()),
  };
});

export const nodeAt = remembered('dbt-node', (repo, key): DbtNode | null => {
  const owner = ownerOf(key);
  return ((owner === OUTSIDE || repo.product(owner)) && nodeIndex(repo, owner).byKey.get(key)) || null;
});

export function codeOf(repo: Repo, node: DbtNode): string {
  return node.type === 'seed' ? '' : (node.code ?? readText(repo.files, node.file) ?? '');
}
