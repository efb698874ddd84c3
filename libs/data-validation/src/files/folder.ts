import type { Options } from 'fast-glob';
import { compareText } from '#core';
import type { Use } from './content.js';

/** A folder on disk or in a zip. Paths are relative to it. */
export interface Folder {
  open<T>(path: string, use: Use<T>): Promise<T>;
  isFolder(path: string): boolean;
  /** The files that a glob matches, sorted. A file of that very name wins. */
  match(pattern: string): Promise<string[]>;
}

export function isGlob(path: string): boolean {
  return /[*?[]/.test(path);
}

export function isRemote(path: string): boolean {
  return /^([a-z][a-z0-9+.-]+:\/\/|\/\/|\\\\)/i.test(path);
}

export function mayLeaveFolder(path: string): boolean {
  return /^([/\\]|[a-z]:[/\\]|file:)/i.test(path) || path.split(/[/\\]/).includes('..');
}

/** Only `*`, `**`, `?` and `[ ]` are special: brackets of other kinds are common in file names. */
export async function globFiles(pattern: string, where: Pick<Options, 'cwd' | 'fs'>): Promise<string[]> {
  const { default: glob } = await import('fast-glob');
  const found = glob.sync(pattern.replace(/[(){}|]/g, '[$&]').replace(/^!/, '\\!'), {
    ...where,
    braceExpansion: false,
    extglob: false,
    // Under `**`, linked folders can form a loop. Linked files must still match, and `onlyFiles` would drop them.
    followSymbolicLinks: !pattern.includes('**'),
    onlyFiles: false,
    markDirectories: true,
  });
  return found.filter((path) => !path.endsWith('/')).sort(compareText);
}
