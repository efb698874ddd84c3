import { partsOf } from '../reshape/layout.js';
import type { ParsedNode } from '../reshape/manifest.js';
import type { Importing } from './importing.js';

export const SOURCE_SEEDS = 'source-seeds';

export const relationKey = ({ schema, identifier }: ParsedNode): string => `${schema}.${identifier}`.toLowerCase();

/** A seed that fills the table of a source must go on loading there, so it stays outside the products. */
export function setSourceSeedsAside({ original, layout, resolved, todo }: Importing): boolean {
  const sources = new Set(original.artifacts?.nodes.filter(({ type }) => type === 'source').map(relationKey));
  const seeds = [...layout.nodes.values()].filter(
    (node) =>
      node.kind === 'seed' &&
      resolved.versionsOf(node).some(({ parsed }) => parsed && sources.has(relationKey(parsed))),
  );
  for (const part of seeds.flatMap(partsOf)) part.path = part.path.replace(/^\w+/, SOURCE_SEEDS);
  for (const { name } of seeds) todo.add('sourceSeeds', name);
  return seeds.length > 0;
}
