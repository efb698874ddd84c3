import path from 'node:path';
import { checkoutOf, toPosix } from '#core';

/** A git checkout whose top is above the repo's root. */
export interface OuterCheckout {
  readonly dir: string;
  /** The way from its top down to the repo's root, and back. */
  readonly pathToRoot: string;
  readonly pathFromRoot: string;
}

export function outerCheckout(rootDir: string): OuterCheckout | undefined {
  const root = path.resolve(rootDir);
  const dir = checkoutOf(root);
  if (dir === undefined || dir === root) return undefined;
  return { dir, pathToRoot: toPosix(path.relative(dir, root)), pathFromRoot: toPosix(path.relative(root, dir)) };
}
