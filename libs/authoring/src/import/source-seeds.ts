import { partsOf } from '../reshape/layout.js';
import type { ParsedNode } from '../reshape/manifest.js';
import type { Importing } from './importing.js';

export const SOURCE_SEEDS = 'source-seeds';

export const relationOf = ({ schema, identifier }: ParsedNode): string => `${schema}.${identifier}`.toLowerCase();

/** A seed that fills the table of a source must go on loading there, so it stays outside the products. */
export function setSourceSeedsAside({ original, layout, facts, todo }: Importing): boolean {
  const sources = new Set(original.artifacts?.nodes.filter(({ type }) => type === 'source').map(relationOf));
  const seeds = [...layout.nodes.values()].filter(
    (node) =>
      node.kind === 'seed' && facts.variantsOf(node).some(({ parsed }) => parsed && sources.has(relationOf(parsed))),
  );
  for (const part of seeds.flatMap(partsOf)) part.path = part.path.replace(/^\w+/, SOURCE_SEEDS);
  for (const { name } of seeds) todo.add('sourceSeeds', name);
  return seeds.length > 0;
}
