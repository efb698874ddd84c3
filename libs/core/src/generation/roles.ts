import { publicationOf } from '../compile/plan/publication.js';
import type { RolesRequest, RulesFileOptions } from '../model/plugin/setup.js';
import { isNamed } from '../model/product.js';
import type { Repo } from '../model/repo.js';
import { DpbError } from '../syntax/error.js';
import { quoted } from '../syntax/text/wording.js';

/** Who needs rights in the warehouse of a valid repo. */
export function rolesRequest(repo: Repo, platform: string, options: RulesFileOptions = {}): RolesRequest {
  const longest = repo.registry.warehouses.get(repo.root.warehouse.value)?.maxNameBytes ?? Number.POSITIVE_INFINITY;
  const refuse = (reason: string): never => {
    throw new DpbError(`the platform's login cannot be ${quoted(platform)}: ${reason}`);
  };
  if (/^\s*$|\p{Cc}/u.test(platform)) refuse('give the name that the pipelines connect with');
  if (Buffer.byteLength(platform) > longest) refuse(`the warehouse keeps only ${longest} bytes of a name`);
  const products = repo.products.filter(isNamed);
  const owner = products.find(({ names }) => names.role === platform);
  if (owner) refuse(`that is the role of ${owner.folder}`);
  const publications = products.map((product) => publicationOf(repo, product));
  return { ...options, platform, stateSchema: repo.root.stateSchema.value, publications };
}
