import { digest, type Position, type Repo, readYaml, remembered, unique } from '#core';
import { dbtReads } from '../folders.js';
import { type Call, callText } from '../manifest/calls.js';
import { comparable, OUTSIDE, projectName } from '../manifest/graph.js';
import { analysisAt } from './analyse.js';
import type { Spot } from './analysis.js';
import { staleMacros } from './macros.js';
import { codeOf, type DbtNode, nodeAt, nodesOf, parsedNodes } from './nodes.js';
import { type OwnedSchema, schemasNamed } from './schemas.js';
import { listAt, mapAt } from './settings.js';
import { referredNodes, targetsOf } from './targets.js';

/** A read of something that belongs to another product. */
export interface Crossing {
  readonly of: OwnedSchema['of'] | 'node';
  /** The name of the node, port or schema. */
  readonly name: string;
  /** The folder of the product that it belongs to. */
  readonly owner: string;
  /** How it is read: with a call, or as a table that is typed into the SQL. */
  readonly by: Call | { readonly table: string };
  readonly reader: Pick<DbtNode, 'type' | 'name'>;
  readonly at: Position;
  /** Only a manifest that is out of date, or a generated file, shows the read. */
  readonly mayBeGone: boolean;
  /** Whether the manifest has the reader as it is now. */
  readonly isParsed: boolean;
}

type Foreign = Pick<Crossing, 'of' | 'name' | 'owner' | 'by'>;

function foreignSchemas(repo: Repo, reader: string, name: string): readonly OwnedSchema[] {
  const schemas = schemasNamed(repo, name.toLowerCase());
  return schemas.some(({ owner }) => owner === reader) ? [] : schemas;
}

function crossedBy(repo: Repo, reader: string, node: DbtNode, by: Call): Foreign[] {
  if (by.function === 'ref') {
    const foreign = referredNodes(repo, node, by).filter(({ owner }) => owner !== reader && owner !== OUTSIDE);
    return foreign.map(({ name, owner }) => ({ of: 'node', name, owner, by }));
  }
  const onSchema = targetsOf(repo, node, by).flatMap(({ schema }) => foreignSchemas(repo, reader, schema));
  const hidden = onSchema.find(({ of }) => of !== 'port');
  const named = foreignSchemas(repo, reader, by.names[0] ?? '').filter(({ of }) => of === 'port');
  return (hidden ? [hidden] : unique([...onSchema, ...named])).map((schema) => ({ ...schema, by }));
}

/** dbt makes the code of a snapshot in YAML from its `relation`. */
function hasOtherRelation(repo: Repo, { type, name, file, code, package: inPackage }: DbtNode): boolean {
  if (type !== 'snapshot' || inPackage !== projectName(repo) || !dbtReads(`/${file}`, 'yml')) return false;
  const read = readYaml(repo.files, file);
  const snapshots = 'value' in read ? listAt(read.value.snapshots).map(mapAt) : [];
  const { relation } = snapshots.find((snapshot) => snapshot.name === name) ?? {};
  return typeof relation === 'string' && !relation.includes('{') && !code?.includes(relation.trim());
}

/** Whether a node's file has changed since dbt read it. One that the manifest has without its code never has. */
export function hasChanged(repo: Repo, node: DbtNode): boolean {
  const { codeDigest } = parsedNodes(repo, node.owner).get(node.key) ?? {};
  if (codeDigest === undefined || node.type === 'seed') return false;
  if (node.code !== undefined) return hasOtherRelation(repo, node);
  const text = comparable(codeOf(repo, node));
  // Of a snapshot, dbt keeps what is inside its block.
  const blocks = node.type === 'snapshot' ? text.split(/\{%[-+]?\s*(?:end)?snapshot\b[^%]*%\}/) : [];
  return ![text, ...blocks].some((code) => digest(comparable(code)) === codeDigest);
}

/** dbt copies the SQL of an ephemeral model into its reader, so what one outside the products reads counts too. */
function readsOf(repo: Repo, reader: string, start: DbtNode): (Foreign & { readonly spot: Spot })[] {
  const nodes = new Map<string, { node: DbtNode; site?: Spot }>([[start.key, { node: start }]]);
  const found: (Foreign & { readonly spot: Spot })[] = [];
  for (const { node, site } of nodes.values()) {
    const { calls, typed } = analysisAt(repo, node.key);
    for (const { call, spot } of calls) {
      found.push(...crossedBy(repo, reader, node, call).map((foreign) => ({ ...foreign, spot: site ?? spot })));
      for (const { key } of call.function === 'ref' ? referredNodes(repo, node, call) : []) {
        const inlined = nodes.has(key) ? null : nodeAt(repo, key);
        if (inlined?.owner === OUTSIDE && inlined.config.materialized === 'ephemeral')
          nodes.set(key, { node: inlined, site: site ?? spot });
      }
    }
    for (const { schema, table, spot } of typed) {
      found.push(
        ...foreignSchemas(repo, reader, schema).map((owned) => ({ ...owned, by: { table }, spot: site ?? spot })),
      );
    }
  }
  return found;
}

function textOf(by: Crossing['by']): string {
  return 'table' in by ? by.table : callText(by);
}

function crossingsOfNode(repo: Repo, node: DbtNode): Crossing[] {
  const { owner, type, name, file } = node;
  const isGenerated = type === 'test' && (node.generic !== undefined || /__sql(_\d+)?$/.test(name));
  const seen = readsOf(repo, owner, node);
  const isParsed = (): boolean => parsedNodes(repo, owner).has(node.key) && !hasChanged(repo, node);
  const common = (): Pick<Crossing, 'reader' | 'isParsed'> => ({ reader: { type, name }, isParsed: isParsed() });
  const shown = new Set(seen.map(({ by }) => textOf(by)));
  const parsed = (parsedNodes(repo, owner).get(node.key)?.calls ?? []).filter((call) => !shown.has(callText(call)));
  return [
    ...seen.map(({ spot, ...foreign }) => ({ ...foreign, ...common(), at: { file, ...spot }, mayBeGone: isGenerated })),
    ...parsed
      .flatMap((call) => crossedBy(repo, owner, node, call))
      .map((foreign) => {
        const mayBeGone = isGenerated || hasChanged(repo, node) || staleMacros(repo).length > 0;
        const written = analysisAt(repo, node.key).calls.find(({ call }) => textOf(call) === textOf(foreign.by));
        return { ...foreign, ...common(), at: { file, line: 1, column: 1, ...written?.spot }, mayBeGone };
      }),
  ];
}

/** What a product's models, snapshots and tests read of other products, on any branch. */
export const crossingsOf = remembered('dbt-crossings', (repo, folder): Crossing[] =>
  nodesOf(repo, folder).flatMap((node) => crossingsOfNode(repo, node)),
);
