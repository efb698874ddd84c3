import { posix } from 'node:path';
import { unique } from '../syntax/collections.js';
import { DpbError } from '../syntax/error.js';
import { normalizePath } from '../syntax/files/paths.js';
import { listed, quoted, suggest } from '../syntax/text/wording.js';
import type { Product } from './product.js';
import type { Repo } from './repo.js';

/** The product that a user means by its folder, the path to it, or its bare name. */
export function findProduct(repo: Repo, wanted: string): Product {
  const byFolder = repo.product(posix.basename(normalizePath(wanted)));
  const matches = byFolder ? [byFolder] : repo.products.filter(({ name }) => name === wanted);
  const [match] = matches;
  if (match && matches.length === 1) return match;
  if (match)
    throw new DpbError(
      `${quoted(wanted)} names several products; use one of: ${listed(matches.map(({ folder }) => folder))}`,
    );
  throw new DpbError(
    `no product ${quoted(wanted)}; ${suggest(wanted, repo.folders, '`dpb list` shows those that exist')}`,
  );
}

/** The folders of the named products; `undefined`, which stands for all, where none is named or none can be known. */
export function selectFolders(repo: Repo, wanted: readonly string[] = []): string[] | undefined {
  if (wanted.length === 0 || !repo.usable) return undefined;
  return unique(wanted.map((name) => findProduct(repo, name).folder));
}
