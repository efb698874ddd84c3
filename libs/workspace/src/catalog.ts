import { readFileSync, realpathSync } from 'node:fs';
import { type Catalog, type CatalogStatus, parseStatus, siteFiles } from '#catalog';
import { chosenOutput, DpbError, messageOf, writeChanges } from '#core';

/** Paths are absolute, or relative to the working directory. */
export interface CatalogOptions {
  /** A folder to write to, instead of `catalog/` in the repo's root. */
  readonly output?: string | undefined;
  /** A file with what the operator's `status --json` printed. */
  readonly status?: string | undefined;
  /** The address below which the repo's files are. Without it, links lead from the site's folder to the repo. */
  readonly sourceUrl?: string | undefined;
}

/** What `dpb catalog --json` prints. */
export interface CatalogReport {
  readonly ok: true;
  readonly output_dir: string;
  readonly files: readonly string[];
  readonly dataproducts: number;
  readonly errors: number;
}

export function readStatus(file: string | undefined): CatalogStatus | undefined {
  if (file === undefined) return undefined;
  try {
    return parseStatus(readFileSync(file), file);
  } catch (cause) {
    throw cause instanceof DpbError ? cause : new DpbError(`cannot read the status in ${file}: ${messageOf(cause)}`);
  }
}

export function writeSite(rootDir: string, rootFile: string, catalog: Catalog, options: CatalogOptions): CatalogReport {
  const { output } = options;
  const { dir, pathToRoot } =
    output === undefined ? { dir: 'catalog', pathToRoot: '..' } : chosenOutput(rootDir, output);
  const { sourceUrl = pathToRoot.split('/').map(encodeURIComponent).join('/') } = options;
  const write = siteFiles(catalog, { dir, rootFile, sourceUrl, followsEdits: false });
  writeChanges(realpathSync(rootDir), { write, remove: [] }, { alsoInside: output });
  return {
    ok: true,
    output_dir: dir,
    files: write.map(({ path }) => path),
    dataproducts: catalog.products.length,
    errors: catalog.problems.filter(({ severity }) => severity === 'error').length,
  };
}
