import { posix } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { diskTree, escapes, type FileTree, joinPath, memoize } from '#core';

/** A line of an ignore file. */
export interface IgnoreLine {
  readonly file: string;
  readonly line: number;
  readonly pattern: string;
}

/** The `.gitignore` and `.nxignore` files of a workspace. Nx neither hashes what they match nor sees it change. */
export class IgnoreFiles {
  private readonly disk: FileTree;

  constructor(
    workspaceRoot: string,
    private readonly list: FileTree['list'],
  ) {
    this.disk = diskTree(workspaceRoot);
  }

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
    const own = ['.nxignore', '.gitignore'].flatMap((name) => {
      const file = joinPath(folder, name);
      const content = this.list(folder)?.some((entry) => entry.name === name) && this.disk.read(file);
      if (!Buffer.isBuffer(content)) return [];
      const lines = new TextDecoder().decode(content).split(/\r?\n/);
      const patterns = lines.map((pattern, index) => ({ pattern, mark: String(index + 1) }));
      return [{ file, rules: patterns.reduce((all, one) => all.add(one), ignore({ ignoreCase: false })) }];
    });
    return folder === '.' ? own : [...own, ...this.filesOver(posix.dirname(folder))];
  });
}
