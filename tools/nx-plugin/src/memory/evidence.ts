import { diskTree } from '#core';
import { ask, pathOf } from './questions.js';
import type { Stamps } from './stamps.js';

/** What shows, without the engine, that every file which a run has read is still the same. */
export interface Evidence {
  readonly paths: readonly string[];
  /** That of each path's `Sight`. */
  readonly statuses: Float64Array;
  /** For the questions on which a stamp proves nothing. */
  readonly replies: readonly { readonly question: string; readonly text: string }[];
}

export function stillHolds(
  { paths, statuses, replies }: Evidence,
  rootDir: string,
  stamps: Stamps,
  matters: (path: string) => boolean,
): boolean {
  const files = diskTree(rootDir);
  return (
    paths.every((target, index) => !matters(target) || stamps.sightOf(target).status === statuses[index]) &&
    replies.every(({ question, text }) => !matters(pathOf(question)) || ask(files, question).text === text)
  );
}
