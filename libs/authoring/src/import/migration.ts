import { groupBy } from '#core';
import { literalCalls } from '../reshape/calls.js';
import { type DbtNode, NO_PRODUCT, ownerOf } from '../reshape/layout.js';
import type { ParsedNode } from '../reshape/manifest.js';
import { grantsBySql, grantsSql, historySql, oldNamesSql, type RelationName } from '../reshape/migration-sql.js';
import { publicTable } from '../reshape/publish.js';
import { productAt, type Reshaping } from '../reshape/reshaping.js';
import { keepsHistory, type ModelVersion } from '../reshape/resolved-nodes.js';
import { textOf } from '../reshape/values.js';

const relationOf = ({ schema, identifier }: ParsedNode): RelationName => ({ schema, table: identifier });

const sourceOf = ({ keys }: ParsedNode): string | undefined => textOf(keys.source_name);

/**
 * A model may ask the warehouse which table of a source to read, and the manifest then names another. So a model with a
 * condition or a computed call may also read the tables of that source that exist, and that no node is known to read.
 */
function runTimeChoices(nodes: readonly ParsedNode[]): (reader: ParsedNode, read: ParsedNode) => readonly ParsedNode[] {
  const named = new Set(nodes.filter(({ type }) => type !== 'test').flatMap(({ parents }) => parents));
  const unread = groupBy(
    nodes.filter(({ id, type, built }) => type === 'source' && built && !named.has(id)),
    sourceOf,
  );
  return ({ type, code }, read) => {
    const others = unread.get(sourceOf(read));
    if (others === undefined || type === 'test') return [];
    const isWrittenOut = literalCalls({ text: code }).some(({ names }) => names[1] === read.name);
    return isWrittenOut && !/\{%-?\s*if\b/.test(code) ? [] : others;
  };
}

/** What each product's models and tests read outside the platform. */
function outsideReads(
  { artifacts, resolved, repo }: Reshaping,
  sourceOwner: (name: string) => string | undefined,
): Parameters<typeof grantsSql>[0] {
  const byId = new Map(artifacts?.nodes.filter(({ isEnabled }) => isEnabled).map((node) => [node.id, node]));
  const ownerAt = (id: string): string => {
    const modelVersion = resolved.withId(id);
    return modelVersion ? ownerOf(modelVersion.node) : NO_PRODUCT;
  };
  const throughEphemeral = (id: string): ParsedNode[] => {
    const node = byId.get(id);
    if (node === undefined || ownerAt(id) !== NO_PRODUCT) return [];
    return node.config.materialized === 'ephemeral' ? node.parents.flatMap(throughEphemeral) : [node];
  };
  const runsIn = ({ id, type, parents }: ParsedNode): string[] =>
    type === 'test'
      ? parents.map(
          (parent) => ownerAt(parent) || (sourceOwner(textOf(byId.get(parent)?.keys.source_name) ?? '') ?? NO_PRODUCT),
        )
      : [ownerAt(id)];
  const choices = runTimeChoices([...byId.values()]);
  return [...byId.values()].flatMap((node) =>
    runsIn(node)
      .filter((owner) => owner !== NO_PRODUCT)
      .flatMap((owner) =>
        node.parents
          .flatMap(throughEphemeral)
          .flatMap((read) => [read, ...choices(node, read)])
          .map((read) => ({ role: productAt(repo, owner).names.role, relation: relationOf(read) })),
      ),
  );
}

/** Writes the SQL that an administrator runs once: grants on sources, the copy of history, and views under old names. */
export function addMigration(
  work: Reshaping,
  nodes: readonly DbtNode[],
  name: string,
  sourceOwner: (name: string) => string | undefined,
): void {
  const { draft, repo, resolved, todo } = work;
  let folder = `migration/${name}`;
  for (let count = 2; draft.has(folder); count += 1) folder = `migration/${name}-${count}`;
  const write = (file: string, sql: string): string => {
    draft.create(`${folder}/${file}`, sql);
    return `${folder}/${file}`;
  };
  const namesOf = ({ node }: ModelVersion): ReturnType<typeof productAt>['names'] =>
    productAt(repo, ownerOf(node)).names;
  const built = nodes
    .filter((node) => ownerOf(node) !== NO_PRODUCT)
    .flatMap(resolved.versionsOf)
    .flatMap((modelVersion) =>
      modelVersion.parsed?.built
        ? [{ modelVersion, old: relationOf(modelVersion.parsed), isView: modelVersion.parsed.built.isView }]
        : [],
    );

  const reads = grantsBySql(repo) ? outsideReads(work, sourceOwner) : [];
  if (reads.length > 0) todo.add('sourceGrants', write('grants.sql', grantsSql(reads)));
  const copies = built
    .filter(({ modelVersion }) => keepsHistory(modelVersion))
    .map(({ modelVersion, old }) => ({ from: old, table: modelVersion.identifier, product: namesOf(modelVersion) }));
  if (copies.length > 0) todo.add('history', write('history.sql', historySql(repo, copies)));
  for (const modelVersion of nodes.flatMap(resolved.versionsOf)) {
    if (modelVersion.isEnabled && keepsHistory(modelVersion) && !modelVersion.parsed?.built)
      todo.add('historyUnknown', modelVersion.node.name);
  }
  // dbt drops a private table or view at each run, and with it any view on it. Those that keep history stay.
  const oldNames = built.flatMap(({ modelVersion, old, isView }) => {
    const table = publicTable(work, modelVersion);
    if (table?.port) return [{ old, isView, now: { schema: table.port, table: table.name } }];
    return keepsHistory(modelVersion)
      ? [{ old, isView, now: { schema: namesOf(modelVersion).privateSchema, table: modelVersion.identifier } }]
      : [];
  });
  if (oldNames.length > 0)
    draft.note(
      `${write('old-names.sql', oldNamesSql(repo, oldNames))} keeps queries on the old names working; run it after the products' first run`,
    );
}
