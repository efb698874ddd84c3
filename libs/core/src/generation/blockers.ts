import { committedFilesFor } from '../compile/generate/committed.js';
import { roleOf } from '../graph/grants.js';
import { producersOf } from '../graph/reads.js';
import type { Repo } from '../model/repo.js';
import { unique } from '../syntax/collections.js';
import { inReportOrder, isError, type Problem } from '../syntax/problems/problem.js';
import { repoWideProblemsByFolder, validateRepo } from '../validation/validate.js';

/** Leaving such a reader out of the grants would revoke its access, so its errors must be put right first. */
function readersWithUnclearRole(repo: Repo, folder: string): string[] {
  const readers = (repo.product(folder)?.outputs ?? []).flatMap((port) => port.readers);
  return readers.flatMap(({ kind, name }) => (kind === 'product' && roleOf(repo, name) === undefined ? [name] : []));
}

function problemsAround(repo: Repo, folders: readonly string[]): Problem[] {
  const involved = folders.flatMap((folder) => [
    folder,
    ...producersOf(repo, folder),
    ...readersWithUnclearRole(repo, folder),
  ]);
  const sharesFiles = committedFilesFor(repo, folders).length > 0;
  const ofSharedFiles = sharesFiles ? repoWideProblemsByFolder(repo).get(undefined) : undefined;
  return inReportOrder([...validateRepo(repo, unique(involved)), ...(ofSharedFiles ?? [])]);
}

/** The errors that stop `generate`. With `folders`, only those of these products, their producers and the root. */
export function generationBlockers(repo: Repo, folders?: readonly string[]): Problem[] {
  const problems = folders === undefined ? validateRepo(repo) : problemsAround(repo, folders);
  return problems.filter((found) => isError(found) && !found.allowsGenerate);
}
