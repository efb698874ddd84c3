import path from 'node:path';

export function toPosix(nativePath: string): string {
  return nativePath.replaceAll(path.sep, '/');
}

/** A path as a user wrote it, without `./`, doubled or final slashes, and with `/` for `\`. */
export function normalizePath(written: string): string {
  return path.posix.normalize(written.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
}

export function joinPath(folder: string, name: string): string {
  return folder === '.' ? name : `${folder}/${name}`;
}

/** Whether a normalised path leaves the folder that it is relative to. */
export function escapes(relative: string): boolean {
  return relative === '..' || relative.startsWith('../') || relative.startsWith('/') || /^[A-Za-z]:\//.test(relative);
}

export function isInside(folder: string, target: string): boolean {
  return folder === '.' ? !escapes(target) : target === folder || target.startsWith(`${folder}/`);
}
