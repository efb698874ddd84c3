import { groupBy, listed, unique } from '#core';
import type { Variant } from '../reshape/facts.js';
import { type DbtNode, NO_PRODUCT, ownerOf } from '../reshape/layout.js';
import type { Grant } from '../reshape/ports.js';
import { nodeReads } from '../reshape/product-graph.js';
import { publicTable, publish } from '../reshape/publish.js';
import { productAt, type Reshaping } from '../reshape/reshaping.js';
import { mapOf, textsOf } from '../reshape/values.js';

/** The roles that dbt let select from a relation. */
export function grantsOn({ parsed }: Variant): Grant[] {
  const grants = mapOf(parsed?.config.grants);
  return unique([...textsOf(grants.select), ...textsOf(grants['+select'])])
    .sort()
    .map((name) => ({ name, pii: false }));
}

/** The relations that are used from outside their product. */
function usedFromOutside({ layout, facts, artifacts }: Reshaping, nodes: readonly DbtNode[]): Variant[] {
  const reads = nodeReads(layout, facts).filter(({ reader: { node } }) => node && facts.isEnabled(node));
  const variantsRead = (some: typeof reads): Set<Variant | undefined> =>
    new Set(some.map(({ target, version }) => facts.variant(target, version)));
  const [read, readByOthers] = [
    variantsRead(reads),
    variantsRead(reads.filter(({ reader, target }) => reader.part.owner !== ownerOf(target))),
  ];
  const exposed = new Set(
    artifacts?.nodes
      .filter(({ type, isEnabled }) => type === 'exposure' && isEnabled)
      .flatMap(({ parents }) => parents),
  );
  return nodes.flatMap(facts.variantsOf).filter((variant) => {
    const { node, parsed, isEnabled, materialized } = variant;
    const isEnd = node.kind === 'model' && materialized !== 'ephemeral' && !read.has(variant);
    const isDeclared = (parsed?.config.access ?? parsed?.keys.access) === 'public' || exposed.has(parsed?.id ?? '');
    return isEnabled && (isEnd || isDeclared || readByOthers.has(variant));
  });
}

export function publishWhatIsUsed(work: Reshaping, nodes: readonly DbtNode[]): void {
  const used = usedFromOutside(
    work,
    nodes.filter((node) => ownerOf(node) !== NO_PRODUCT),
  );
  // The readers that most tables have get the product's main port.
  const byReaders = [
    ...groupBy(used, (variant) => JSON.stringify([ownerOf(variant.node), grantsOn(variant)])).values(),
  ];
  for (const variant of byReaders.sort((a, b) => b.length - a.length).flat()) publish(work, variant);
  const views = used
    .filter((variant) => variant.materialized === 'view' && variant.node.table)
    .map(({ node }) => node.name);
  if (views.length > 0) work.draft.note(`these views are public, and so are built as tables: ${listed(views, 5)}`);
}

/** Lists the roles that see less than they did. */
export function listLostAccess(work: Reshaping, nodes: readonly DbtNode[]): void {
  const drafted = work.draft.open();
  for (const variant of nodes.filter((node) => ownerOf(node) !== NO_PRODUCT).flatMap(work.facts.variantsOf)) {
    const roles = variant.isEnabled && variant.materialized !== 'ephemeral' ? grantsOn(variant) : [];
    if (roles.length === 0) continue;
    const table = publicTable(work, variant);
    if (table === undefined) work.todo.add('privateGrants', variant.node.name);
    const contract = table && productAt(drafted, table.owner).tables.find(({ name }) => name === table.name);
    if (contract?.columns.some(({ pii }) => pii))
      for (const { name } of roles) work.todo.add('maskedRoles', `${name} on ${contract.port}`);
  }
}
