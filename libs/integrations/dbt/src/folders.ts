import ignore from 'ignore';
import { decodeText, type FileTree, type Product, type ProductContext, readBytes, walkFiles } from '#core';

export const DBT_FOLDERS = ['models', 'tests', 'seeds', 'snapshots'] as const;
export type DbtFolder = (typeof DBT_FOLDERS)[number];

export function folderOf({ dir }: Pick<Product, 'dir'>, folder: DbtFolder): string {
  return `${dir}/${folder}`;
}

export const IGNORE_FILE = '.dbtignore';

function ignoring(files: FileTree): (file: string) => boolean {
  const patterns = readText(files, IGNORE_FILE);
  if (patterns === undefined) return () => false;
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return (file) => matcher.ignores(file);
}

/** The files below a folder that `.dbtignore` leaves to dbt. */
export function dbtFilesIn(files: FileTree, folder: string): string[] {
  const all = walkFiles(files, folder);
  const isIgnored = all.length > 0 ? ignoring(files) : undefined;
  return all.filter((file) => !isIgnored?.(file));
}

export function filesIn(files: FileTree, product: Pick<Product, 'dir'>, folder: DbtFolder): string[] {
  return dbtFilesIn(files, folderOf(product, folder));
}

export function hasFolder({ product, files }: ProductContext, folder: DbtFolder): boolean {
  return files.list(product.dir)?.some(({ name, kind }) => name === folder && kind === 'folder') ?? false;
}

/** dbt matches extensions in any letter case, and passes over the lock files of editors. */
export function dbtReads(file: string, extension: 'sql' | 'yml'): boolean {
  return (extension === 'sql' ? /\/[^/#~][^/]*\.sql$/i : /\/[^/#~][^/]*\.ya?ml$/i).test(file);
}

/** `undefined` where the file is gone. */
export function readText(files: FileTree, file: string): string | undefined {
  const content = readBytes(files, file);
  return content && (decodeText(content) ?? content.toString('utf8'));
}

export function definesPythonModel(files: FileTree, file: string): boolean {
  return /^def\s+model\s*\(\s*dbt\b/m.test(readText(files, file) ?? '');
}
