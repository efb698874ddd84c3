import { perProduct } from '../../model/derived.js';
import { ownPorts } from '../../model/product.js';
import type { Repo } from '../../model/repo.js';
import { RULES } from '../../rules/index.js';
import { groupBy, unique } from '../../syntax/collections.js';
import { type Problem, problem, startOf } from '../../syntax/problems/problem.js';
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

export function checkNameDuplicates(repo: Repo): Problem[] {
  const holders = new Map<string, string[]>();
  return repo.folders.flatMap((folder) => {
    const shared = claimsOf(repo, folder).flatMap((claim) => {
      const earlier = holders.get(claim) ?? [];
      holders.set(claim, [...earlier, folder].slice(0, MOST_PARTNERS));
      return earlier.map((other) => ({ other, claim }));
    });
    return [...groupBy(shared, ({ other }) => other)].map(([other, claims]) => {
      const message = `${other} and ${folder} both have ${claims.map(({ claim }) => claim).join(', ')}; rename one`;
      return problem(RULES.nameDuplicate, repo.product(folder)?.at.child('name') ?? startOf(folder), message);
    });
  });
}
