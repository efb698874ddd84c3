import { contextOf } from '../../model/context.js';
import { perProduct } from '../../model/derived.js';
import type { CommittedFiles, FileChanges } from '../../model/plugin/executor.js';
import type { Repo } from '../../model/repo.js';

/** The executors whose committed files generating this product refreshes. */
const concernedExecutors = perProduct('concerned-executors', (repo, product) =>
  [...repo.registry.executors.values()]
    .filter(({ committedFiles }) => committedFiles?.concern(contextOf(repo, product)))
    .map(({ name }) => name),
);

/** The committed files that generating these products, or all, refreshes. */
export function committedFilesFor(repo: Repo, folders?: readonly string[]): CommittedFiles[] {
  if (!repo.usable) return [];
  return [...repo.registry.executors.values()]
    .filter(({ name }) => folders?.some((folder) => concernedExecutors(repo, folder).includes(name)) ?? true)
    .flatMap(({ committedFiles }) => committedFiles ?? []);
}

export function committedChanges(repo: Repo, folders?: readonly string[]): FileChanges {
  const changes = committedFilesFor(repo, folders).map((kept) => kept.changes(repo));
  return { write: changes.flatMap(({ write }) => write), remove: changes.flatMap(({ remove }) => remove) };
}
