import { perRepo, type Repo, remembered, sortedBy, unique } from '#core';
import { tableNames } from '#lineage';
import type { Call } from '../manifest/calls.js';
import { type GraphSource, graphOf, OUTSIDE } from '../manifest/graph.js';
import { codeOf, type DbtNode, nodeAt, nodeIndex, nodesOf } from './nodes.js';
import { schemasNamed } from './schemas.js';
import { possibleSchemas } from './source-schemas.js';
import { warehouseOf } from './warehouse.js';

/** The table that a call stands for. */
export interface Target {
  readonly schema: string;
  readonly alias: string;
  /** The key of its node, for a `ref()`. */
  readonly node?: string;
  /** For a source that stands for a query over other tables. */
  readonly query?: string;
  /** The column of a source by which dbt cuts it into batches. */
  readonly eventTime?: string;
}

const unparsedOwners = perRepo('dbt-unparsed-owners', (repo) => {
  const named = repo.folders.flatMap((folder) => nodesOf(repo, folder)).filter(({ type }) => type !== 'test');
  return new Map(named.map(({ name, owner }) => [name, owner]));
});

const nodesNamed = remembered('dbt-nodes-named', (repo, name): string[] => {
  const parsed = graphOf(repo).byName.get(name) ?? [];
  const keysOf = (owner: string): string[] => (nodeIndex(repo, owner).byName.get(name) ?? []).map(({ key }) => key);
  const keys = unique(parsed.map(({ owner }) => owner))
    .sort()
    .flatMap(keysOf);
  const owner = keys.length === 0 ? unparsedOwners(repo).get(name) : undefined;
  return owner === undefined ? keys : keysOf(owner);
});

const ownNodesNamed = remembered('dbt-own-nodes-named', (repo, key): string[] => {
  const [owner = '', name = ''] = key.split(/:(.*)/s);
  return (nodeIndex(repo, owner).byName.get(name) ?? []).map((node) => node.key);
});

const READS_FILES = /^(read_\w+|\w+_scan|st_read)$/;
const COMPUTED_ENABLED = /\benabled['"]?\s*[=:](?!\s*(?:true|false)\s*[,)}])/i;

/** `undefined` where a run decides. The manifest only says how a model's own `config()` came out on one target. */
const isEnabledAt = remembered('dbt-is-enabled', (repo, key): boolean | undefined => {
  const node = nodeAt(repo, key);
  return typeof node?.enabled === 'boolean' && !COMPUTED_ENABLED.test(codeOf(repo, node)) ? node.enabled : undefined;
});

/** The nodes that a `ref()` may mean: one, unless models of one name are enabled on different targets. */
export function referredNodes(repo: Repo, from: Pick<DbtNode, 'owner' | 'package'>, call: Call): DbtNode[] {
  const [name = ''] = call.names;
  const parsed = call.key === undefined ? null : nodeAt(repo, call.key);
  if (call.key !== undefined) return parsed ? [parsed] : [];
  const matching = (keys: readonly string[]): DbtNode[] =>
    keys
      .flatMap((key) => nodeAt(repo, key) ?? [])
      .filter((node) => (call.package ?? node.package) === node.package)
      .filter((node) => (call.version === undefined ? node.isLatest : node.version === call.version));
  const own = from.owner === OUTSIDE ? [] : matching(ownNodesNamed(repo, `${from.owner}:${name}`));
  const all = own.some(({ key }) => isEnabledAt(repo, key)) ? own : [...own, ...matching(nodesNamed(repo, name))];
  const enabled = all.filter(({ key }) => isEnabledAt(repo, key) !== false);
  const possible = enabled.length > 0 ? enabled : all;
  const near = possible.filter((node) => node.package === from.package);
  return [...new Map((near.length > 0 ? near : possible).map((node) => [node.key, node])).values()];
}

/** Where dbt's own quoting is off, people write the quotes themselves. */
function unquoted(name: string): string {
  return name.replace(/^"(.*)"$/, '$1');
}

export function tableOfSource(
  repo: Repo,
  source: Pick<GraphSource, 'source_name' | 'name' | 'schema' | 'identifier'>,
): Target {
  const schema = unquoted(source.schema ?? source.source_name);
  const isProducts = (name: string): boolean => schemasNamed(repo, name.toLowerCase()).length > 0;
  // The schema of a generated source follows the sandbox in which it was parsed; its name does not.
  const isRenamed = !isProducts(schema) && isProducts(source.source_name);
  return { schema: isRenamed ? source.source_name : schema, alias: unquoted(source.identifier ?? source.name) };
}

/** A source's `external_location`, unless that only reads files. */
function queryOf(repo: Repo, { meta, name, schema = '', identifier = name }: GraphSource): string | undefined {
  const { dialect } = warehouseOf(repo);
  const filled: Record<string, string> = { name, schema, identifier };
  const sql = meta?.external_location.replace(/\{(\w+)\}/g, (written, key) => filled[key] ?? written);
  if (dialect === undefined || !sql?.includes('(')) return undefined;
  const names = tableNames(`from ${sql}`, dialect).map((table) => table.name.join('.'));
  return names.every((table) => READS_FILES.test(table)) ? undefined : `from ${sql}`;
}

const sourceTargets = remembered('dbt-source-targets', (repo, key): Target[] => {
  const [source_name = '', name = ''] = JSON.parse(key) as string[];
  const declared = sortedBy(graphOf(repo).sourcesByName.get(`${source_name}.${name}`) ?? [], ({ id }) => id);
  // A source that dpb generates is known before dbt has parsed it.
  const generated = declared.length === 0 && schemasNamed(repo, source_name.toLowerCase()).length > 0;
  if (generated) return [tableOfSource(repo, { source_name, name })];
  return declared.flatMap((source) => {
    const parsed = tableOfSource(repo, source);
    // Another target may put a hand-written source on a product's schema.
    const template = schemasNamed(repo, source_name.toLowerCase()).length > 0 ? undefined : source.unrendered_schema;
    const others = (template === undefined ? [] : possibleSchemas(template)).filter(
      (schema) => schema !== parsed.schema && schemasNamed(repo, schema.toLowerCase()).length > 0,
    );
    const [query, eventTime] = [queryOf(repo, source), source.config?.event_time];
    return [
      { ...parsed, ...(query && { query }), ...(eventTime && { eventTime }) },
      ...others.map((schema) => ({ ...parsed, schema })),
    ];
  });
});

export function targetsOf(repo: Repo, from: Pick<DbtNode, 'owner' | 'package'>, call: Call): readonly Target[] {
  if (call.function === 'source') return sourceTargets(repo, JSON.stringify(call.names));
  return referredNodes(repo, from, call).map(({ schema, alias, key }) => ({ schema, alias, node: key }));
}
