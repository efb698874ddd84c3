import type { Columns } from '../reshape/columns.js';
import { outerConfig, ownConfig } from '../reshape/config.js';
import { readKeptTypes } from '../reshape/kept-types.js';
import { type Layout, NO_PRODUCT, nameOf, ownerOf, type Part } from '../reshape/layout.js';
import { filesOf } from '../reshape/layout-files.js';
import { mend } from '../reshape/mend.js';
import { Ports } from '../reshape/ports.js';
import { productAt, type Reshaping } from '../reshape/reshaping.js';
import { defaultIdentifier, type ModelVersion } from '../reshape/resolved-nodes.js';
import type { Importing } from './importing.js';
import { addMigration } from './migration.js';
import { grantsOn, listLostAccess, publishWhatIsUsed } from './public.js';

/** The products that a repo has may read the models of its own dbt project, and then must follow them. */
function includeProductsOf(existing: Layout, layout: Layout): Layout {
  const isOwned = ({ owner }: Part): boolean => owner !== NO_PRODUCT;
  const owned = { ...existing, code: existing.code.filter(isOwned), entries: existing.entries.filter(isOwned) };
  layout.code.push(...owned.code);
  layout.entries.push(...owned.entries);
  layout.tables.push(...owned.tables);
  for (const [name, node] of owned.nodes) layout.nodes.set(name, node);
  for (const [name, node] of owned.sources) layout.sources.set(name, node);
  return owned;
}

/** Drafts the files of the new products, with their tables, readers and inputs. */
export function fillProducts(
  { draft, original, layout, existing, resolved, todo }: Importing,
  columns: Columns,
  folders: readonly string[],
): Reshaping {
  const repo = draft.open();
  const nodes = [...layout.nodes.values()];
  const files = new Map([
    ...original.inPlace,
    ...(original.isRoot ? filesOf(repo.root, includeProductsOf(existing, layout)) : []),
  ]);
  const kept = readKeptTypes(repo, layout, resolved);
  for (const modelVersion of nodes.flatMap(resolved.versionsOf)) {
    const { node, parsed, version } = modelVersion;
    const typed = parsed?.built && columns.of(modelVersion, 'catalog');
    if (typed) kept.set(modelVersion, typed);
    const hasAlias =
      (parsed?.config.alias ?? ownConfig(node.files[0]).alias ?? outerConfig(layout, node).alias ?? undefined) !==
      undefined;
    // A model that was renamed is built under its new name.
    if (!hasAlias) modelVersion.identifier = defaultIdentifier(node, version);
  }
  const ports = new Ports(draft);
  const portFor = (modelVersion: ModelVersion): string =>
    ports.readBy(productAt(repo, ownerOf(modelVersion.node)), grantsOn(modelVersion), true);
  const work: Reshaping = {
    draft,
    repo,
    layout,
    resolved,
    artifacts: original.artifacts,
    ports,
    todo,
    columns,
    kept,
    portFor,
    namesFrom: 'catalog',
  };

  publishWhatIsUsed(work, nodes);
  mend(work, folders, { files, ports: new Map(), sawPii: ({ target }) => nodes.includes(target) });
  listLostAccess(work, nodes);
  const sourceOwners = new Map(
    layout.entries.filter(({ section }) => section === 'sources').map((entry) => [nameOf(entry), entry.owner]),
  );
  addMigration(work, nodes, original.name, (name) => sourceOwners.get(name));
  return work;
}
