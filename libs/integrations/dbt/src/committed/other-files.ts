import { contextOf, generatedFrom, type Product, type Repo, readBytes } from '#core';
import { dbtReads, filesIn } from '../folders.js';
import { portsDeclaredBy, sourcesPath } from './port-sources.js';
import { productFiles } from './product-files.js';

interface OtherFiles {
  /** Generated files that nothing produces any more. */
  readonly orphans: readonly string[];
  /** Hand-written YAML files under `models/`. */
  readonly properties: readonly string[];
}

/** What a product's `models/` and `tests/` hold besides the files that should be generated. */
export function otherFiles(repo: Repo, product: Product): OtherFiles {
  const models = filesIn(repo.files, product, 'models');
  const present = [...models, ...filesIn(repo.files, product, 'tests')];
  if (present.length === 0) return { orphans: [], properties: [] };

  const wanted = productFiles(contextOf(repo, product));
  const wantedPaths = new Set(wanted?.map(({ path }) => path));
  if (portsDeclaredBy(repo, product.folder)?.length !== 0) wantedPaths.add(sourcesPath(product));
  const generated = new Set(
    present.filter((file) => !wantedPaths.has(file) && generatedFrom(readBytes(repo.files, file) ?? Buffer.of())),
  );
  return {
    orphans: wanted ? [...generated] : [],
    properties: models.filter((file) => dbtReads(file, 'yml') && !wantedPaths.has(file) && !generated.has(file)),
  };
}
