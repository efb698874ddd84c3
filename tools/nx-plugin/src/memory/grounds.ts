import { diskTree, splitAtProduct } from '#core';
import { installationOf, ownCode, withPlugins } from './code.js';
import { ask, pathOf } from './questions.js';
import type { Stamps } from './stamps.js';

/** What shows that every file which a session has read is still the same. */
export interface Evidence {
  readonly paths: readonly string[];
  /** That of each path's `Sight`. */
  readonly statuses: Float64Array;
  /** For the questions on which a stamp proves nothing. */
  readonly replies: readonly { readonly question: string; readonly text: string }[];
}

/** All that the work of a session rests on, in a form that can be checked without the engine. */
export interface Grounds extends Evidence {
  readonly installation: string;
  /** The root file's `plugins`, whose code is part of the installation. */
  readonly plugins: readonly string[];
  readonly productsDir: string;
}

/** A change inside one of the products in `passedOver` does not count. */
export function stillHold(grounds: Grounds, stamps: Stamps, passedOver?: ReadonlySet<string>): boolean {
  const { rootDir } = stamps;
  const code = withPlugins(ownCode(), rootDir, grounds.plugins);
  if (!code.isLoaded || installationOf(code, rootDir) !== grounds.installation) return false;

  const isPassedOver = (path: string): boolean =>
    passedOver?.has(splitAtProduct(grounds.productsDir, `${path}/`)?.folder ?? '') ?? false;
  const files = diskTree(rootDir);
  const { paths, statuses, replies } = grounds;
  return (
    paths.every((path, index) => isPassedOver(path) || stamps.sightOf(path).status === statuses[index]) &&
    replies.every(({ question, text }) => isPassedOver(pathOf(question)) || ask(files, question).text === text)
  );
}
