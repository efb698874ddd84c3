import { perProduct } from '../../model/derived.js';
import type { Rule } from '../../model/plugin/rule.js';
import { ownPorts } from '../../model/product.js';
import { groupBy, unique } from '../../syntax/collections.js';
import { startOf } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';

// A template without {name} makes every product clash with every other; a few pairs each say enough.
const MOST_PARTNERS = 20;

/** What no other product may have, each as it is shown. Ports and schemas are one name space. */
const claimsOf = perProduct('claims', (_repo, product) => {
  const { names } = product;
  const schemas = [
    ...ownPorts(product).map(({ name }) => name),
    ...(names ? [names.privateSchema, names.publishedSchema] : []),
  ];
  return unique([
    ...(names ? [`the name ${quoted(names.derived)}`, `the role ${quoted(names.role)}`] : []),
    ...schemas.map((name) => `the port or schema ${quoted(name)}`),
  ]);
});

export const nameDuplicate: Rule = {
  id: 'name-duplicate',
  severity: 'error',
  scope: 'repo',
  failsWhen: 'Two products share a derived name, a role, or a name among their ports and schemas.',
  why: "They would overwrite each other's views, or hold each other's grants.",
  fix: 'Rename one of the products, or the port.',
  *checkRepo(repo) {
    const nameOf = (folder: string) => repo.product(folder)?.at.child('name') ?? startOf(folder);
    const holders = new Map<string, string[]>();
    for (const folder of repo.folders) {
      const shared = claimsOf(repo, folder).flatMap((claim) => {
        const earlier = holders.get(claim) ?? [];
        holders.set(claim, [...earlier, folder].slice(0, MOST_PARTNERS));
        return earlier.map((other) => ({ other, claim }));
      });
      for (const [other, claims] of groupBy(shared, ({ other }) => other)) {
        yield {
          at: nameOf(folder),
          cause: `${other} and ${folder} both have ${claims.map(({ claim }) => claim).join(', ')}`,
          fix: 'rename one',
          related: [{ at: nameOf(other), message: 'the other product' }],
        };
      }
    }
  },
};
