import { groupBy } from '#core';
import { dropConfig, ownConfig, PLACEMENT } from '../reshape/config.js';
import { NO_PRODUCT, ownerOf } from '../reshape/layout.js';
import { defaultIdentifier } from '../reshape/resolved-nodes.js';
import { textOf } from '../reshape/values.js';
import type { Importing } from './importing.js';

/** Takes out of the products' nodes where they are built and who reads them, and gives each a relation of its own. */
export function dropOldPlacement({ layout, resolved, todo, draft }: Importing): void {
  const nodes = [...layout.nodes.values()].filter((node) => ownerOf(node) !== NO_PRODUCT);
  for (const node of nodes) {
    dropConfig(node, PLACEMENT);
    const map = node.kind === 'seed' ? undefined : ownConfig(node.files[0])[''];
    if (map && /['"](?:target_schema|database|grants|group|access|alias)['"]/.test(map))
      todo.add('configMap', node.name);
  }
  // Relations of one name could stand in several schemas, and a product has one.
  const modelVersions = nodes.flatMap(resolved.versionsOf).filter(({ isEnabled }) => isEnabled);
  for (const group of groupBy(
    modelVersions,
    ({ node, identifier }) => `${ownerOf(node)} ${identifier.toLowerCase()}`,
  ).values()) {
    for (const modelVersion of group.length > 1 ? group : []) {
      const { node, version, parsed } = modelVersion;
      if (textOf(parsed?.config.alias) === undefined) continue;
      dropConfig(node, ['alias']);
      const { path = '' } = node.files[0] ?? {};
      const settings = [
        `${node.kind}s`,
        layout.projectName,
        ...path
          .replace(/\.\w+$/, '')
          .split('/')
          .slice(1),
      ];
      for (const key of ['alias', '+alias'])
        if (layout.projectFile.root.hasIn([...settings, key])) layout.projectFile.root.deleteIn([...settings, key]);
      modelVersion.identifier = defaultIdentifier(node, version);
      draft.note('where models of one product had the same alias, each is built under its own name');
    }
  }
}
