import { posix } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { escapes, type FileTree, joinPath, memoize, readBytes } from '#core';
import { IGNORE_FILES } from './tracked.js';

/** A line of an ignore file. */
export interface IgnoreLine {
  readonly file: string;
  readonly line: number;
  readonly pattern: string;
}

const rulesOf = memoize((text: string): Ignore => {
  const patterns = text.split(/\r?\n/).map((pattern, index) => ({ pattern, mark: String(index + 1) }));
  return patterns.reduce((all, one) => all.add(one), ignore({ ignoreCase: false }));
});

/**
 * The `.gitignore` and `.nxignore` files of a workspace. Nx neither hashes what they match nor sees it change.
 * Paths start at the workspace's root.
 */
export class IgnoreFiles {
  constructor(
    private readonly files: FileTree,
    /** Where `files` start. */
    private readonly platform: string,
  ) {}

  /** The line that hides a file, or a folder whose path ends in `/`. */
  readonly lineHiding = memoize((location: string): IgnoreLine | undefined => {
    const folder = posix.dirname(location);
    const ofFolder = folder === '.' ? undefined : this.lineHiding(`${folder}/`);
    if (ofFolder) return ofFolder;
    for (const { file, rules } of this.filesOver(folder)) {
      const from = posix.dirname(file);
      const { rule, unignored } = rules.test(from === '.' ? location : location.slice(from.length + 1));
      if (unignored) return undefined;
      if (rule) return { file, line: Number(rule.mark), pattern: rule.pattern };
    }
    return undefined;
  });

  hides(file: string): boolean {
    return escapes(file) || file.split('/').includes('node_modules') || this.lineHiding(file) !== undefined;
  }

  /** The file that has the last word comes first. */
  private readonly filesOver = memoize((folder: string): { file: string; rules: Ignore }[] => {
    const inTree = posix.relative(`/${this.platform}`, `/${folder}`) || '.';
    const entries = this.files.list(inTree) ?? [];
    const own = IGNORE_FILES.filter((name) => entries.some((entry) => entry.name === name)).map((name) => ({
      file: joinPath(folder, name),
      rules: rulesOf(new TextDecoder().decode(readBytes(this.files, joinPath(inTree, name)))),
    }));
    return folder === '.' ? own : [...own, ...this.filesOver(posix.dirname(folder))];
  });
}
