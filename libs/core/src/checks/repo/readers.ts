import { portsReadBy } from '../../model/lineage.js';
import type { Product } from '../../model/product.js';
import type { Repo } from '../../model/repo.js';
import { RULES } from '../../rules/index.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { quoted, suggest } from '../../syntax/text/wording.js';

export function checkReadersExist(repo: Repo, { outputs }: Product): Problem[] {
  return outputs
    .flatMap(({ readers }) => readers)
    .filter(({ kind, name }) => kind === 'product' && repo.product(name) === undefined)
    .map(({ name, at }) => {
      const fix = suggest(name, repo.folders, "name a product's folder, or remove the item");
      return problem(
        RULES.readerUnknown,
        at.child('product'),
        `the reader ${quoted(name)} is no product of this repo; ${fix}`,
      );
    });
}

/** The names of the PII columns whose values the product gets, each with where it comes from. */
function piiSeenBy(repo: Repo, product: Product): Map<string, string> {
  const origins = new Map<string, string>();
  for (const { port } of portsReadBy(repo, product)) {
    if (!port.readers.some(({ kind, name, pii }) => pii && kind === 'product' && name === product.folder)) continue;
    for (const table of port.tables) {
      for (const { name, pii } of table.columns)
        if (pii && !origins.has(name)) origins.set(name, `${port.name}.${table.name}`);
    }
  }
  return origins;
}

export function checkPiiCarried(repo: Repo, product: Product): Problem[] {
  const origins = piiSeenBy(repo, product);
  if (origins.size === 0) return [];
  return product.outputs
    .flatMap(({ tables }) => tables.flatMap(({ columns }) => columns))
    .filter(({ name, pii }) => pii === undefined && origins.has(name))
    .map(({ name, at }) => {
      const message = `the column ${quoted(name)} is PII in ${origins.get(name)}, whose values this product sees; add \`pii: true\`, or \`pii: false\` if it holds none`;
      return problem(RULES.piiNotCarried, at.child('name'), message);
    });
}
