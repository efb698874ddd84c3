import type { Git } from './git.js';

export interface GitEntry {
  /** From the top of the git repository. */
  readonly path: string;
  readonly kind: 'file' | 'folder' | 'link' | 'submodule';
  readonly id: string;
}

const KINDS: Readonly<Record<string, GitEntry['kind']>> = { '040000': 'folder', 120000: 'link', 160000: 'submodule' };

/** All that a commit holds at and below a folder, and the folders above it. */
export function listCommit(git: Git, commit: string, folder: string): GitEntry[] {
  const only = folder === '.' ? [] : ['--', `:(literal)${folder}`];
  const records = git.run(['ls-tree', '-r', '-t', '-z', '--full-tree', commit, ...only]).toString();
  return records
    .split('\0')
    .slice(0, -1)
    .map((record) => {
      const tab = record.indexOf('\t');
      const [mode = '', , id = ''] = record.slice(0, tab).split(' ');
      return { path: record.slice(tab + 1), kind: KINDS[mode] ?? 'file', id };
    });
}
