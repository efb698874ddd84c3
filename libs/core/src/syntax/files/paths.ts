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

/** Splits a normalised path under `products_dir` into the product's folder and the rest. */
export function splitAtProduct(productsDir: string, path: string): { folder: string; rest: string } | undefined {
  const prefix = productsDir === '.' ? '' : `${productsDir}/`;
  const end = path.indexOf('/', prefix.length);
  if (!path.startsWith(prefix) || end < 0) return undefined;
  return { folder: path.slice(prefix.length, end), rest: path.slice(end + 1) };
}
