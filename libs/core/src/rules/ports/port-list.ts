import type { Rule } from '../../model/plugin/rule.js';
import { repeats } from '../../syntax/collections.js';
import { quoted, suggest } from '../../syntax/text/wording.js';

export const portList: Rule = {
  id: 'port-list',
  severity: 'error',
  scope: 'product',
  failsWhen: 'A listed port has no folder or is listed twice, or a port folder is not listed.',
  why: "`dataproduct.yaml` is where a reviewer sees all of a product's ports.",
  fix: 'Make `inputs` and `outputs` match the folders.',
  *checkProduct({ product }) {
    for (const side of ['inputs', 'outputs'] as const) {
      const { items, complete, at = product.at } = product.listed[side];
      const folders = new Set(product[side].map(({ name }) => name));
      const names = new Set(items.map(({ name }) => name));
      const unlisted = complete ? [...folders].filter((name) => !names.has(name)) : [];
      const repeated = new Set(repeats(items, ({ name }) => name).map(({ again }) => again));
      for (const item of items) {
        const port = `the port ${quoted(item.name)}`;
        if (repeated.has(item)) yield { at: item.at, cause: `${port} is listed twice`, fix: 'keep one' };
        else if (!folders.has(item.name)) {
          const fix = suggest(item.name, unlisted, 'create it with a port.yaml, or remove the item');
          yield { at: item.at, cause: `${port} has no folder under ${side}/`, fix };
        }
      }
      for (const name of unlisted)
        yield { at, cause: `the port ${quoted(name)} is not listed`, fix: `add it to '${side}', or delete its folder` };
    }
  },
};
