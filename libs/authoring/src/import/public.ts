import { groupBy, listed, unique } from '#core';
import { type DbtNode, NO_PRODUCT, ownerOf } from '../reshape/layout.js';
import type { Grant } from '../reshape/ports.js';
import { nodeReads } from '../reshape/product-graph.js';
import { publicTable, publish } from '../reshape/publish.js';
import { productAt, type Reshaping } from '../reshape/reshaping.js';
import type { ModelVersion } from '../reshape/resolved-nodes.js';
import { mapOf, textsOf } from '../reshape/values.js';

/** The roles that dbt let select from a relation. */
export function grantsOn({ parsed }: ModelVersion): Grant[] {
  const grants = mapOf(parsed?.config.grants);
  return unique([...textsOf(grants.select), ...textsOf(grants['+select'])])
    .sort()
    .map((name) => ({ name, pii: false }));
}

/** The relations that are used from outside their product. */
function usedFromOutside({ layout, resolved, artifacts }: Reshaping, nodes: readonly DbtNode[]): ModelVersion[] {
  const reads = nodeReads(layout, resolved).filter(({ caller: { node } }) => node && resolved.isEnabled(node));
  const versionsRead = (some: typeof reads): Set<ModelVersion | undefined> =>
    new Set(some.map(({ target, version }) => resolved.modelVersion(target, version)));
  const [read, readByOthers] = [
    versionsRead(reads),
    versionsRead(reads.filter(({ caller, target }) => caller.part.owner !== ownerOf(target))),
  ];
  const exposed = new Set(
    artifacts?.nodes
      .filter(({ type, isEnabled }) => type === 'exposure' && isEnabled)
      .flatMap(({ parents }) => parents),
  );
  return nodes.flatMap(resolved.versionsOf).filter((modelVersion) => {
    const { node, parsed, isEnabled, materialized } = modelVersion;
    const isEnd = node.kind === 'model' && materialized !== 'ephemeral' && !read.has(modelVersion);
    const isDeclared = (parsed?.config.access ?? parsed?.keys.access) === 'public' || exposed.has(parsed?.id ?? '');
    return isEnabled && (isEnd || isDeclared || readByOthers.has(modelVersion));
  });
}

export function publishWhatIsUsed(work: Reshaping, nodes: readonly DbtNode[]): void {
  const used = usedFromOutside(
    work,
    nodes.filter((node) => ownerOf(node) !== NO_PRODUCT),
  );
  // The readers that most tables have get the product's main port.
  const byReaders = [
    ...groupBy(used, (modelVersion) => JSON.stringify([ownerOf(modelVersion.node), grantsOn(modelVersion)])).values(),
  ];
  for (const modelVersion of byReaders.sort((a, b) => b.length - a.length).flat()) publish(work, modelVersion);
  const views = used
    .filter((modelVersion) => modelVersion.materialized === 'view' && modelVersion.node.table)
    .map(({ node }) => node.name);
  if (views.length > 0) work.draft.note(`these views are public, and so are built as tables: ${listed(views, 5)}`);
}

/** Lists the roles that see less than they did. */
export function listLostAccess(work: Reshaping, nodes: readonly DbtNode[]): void {
  const drafted = work.draft.open();
  for (const modelVersion of nodes.filter((node) => ownerOf(node) !== NO_PRODUCT).flatMap(work.resolved.versionsOf)) {
    const roles = modelVersion.isEnabled && modelVersion.materialized !== 'ephemeral' ? grantsOn(modelVersion) : [];
    if (roles.length === 0) continue;
    const table = publicTable(work, modelVersion);
    if (table === undefined) work.todo.add('privateGrants', modelVersion.node.name);
    const contract = table && productAt(drafted, table.owner).tables.find(({ name }) => name === table.name);
    if (contract?.columns.some(({ pii }) => pii))
      for (const { name } of roles) work.todo.add('maskedRoles', `${name} on ${contract.port}`);
  }
}
