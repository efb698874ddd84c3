import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { counted } from '#core';
import type { CatalogOptions } from '#workspace';
import type { CacheFlags, CommonOptions } from '../../command.js';
import { print, printJson, tell } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';

export interface CatalogFlags extends CommonOptions, CacheFlags, CatalogOptions {
  readonly serve?: boolean;
  readonly port: number;
}

/** A repo with errors gets a catalog too, so the exit code is 0 either way. */
export function runCatalog(flags: CatalogFlags): void {
  const { rootDir, report } = workOnRepo(
    'Writing the catalog',
    (snapshot) => ({ rootDir: snapshot.rootDir, report: snapshot.writeCatalog(flags) }),
    flags,
  );
  if (flags.json) {
    printJson(report);
    return;
  }
  if (report.errors > 0) tell(`the catalog shows ${counted(report.errors, 'problem')}; \`dpb validate\` lists them`);
  const page = pathToFileURL(path.resolve(rootDir, report.output_dir, 'index.html'));
  print(`wrote the catalog of ${counted(report.dataproducts, 'data product')}; open ${page}`);
}
