import { type Catalog, type CatalogStatus, catalogOf } from '#catalog';
import {
  committedChanges,
  type FileChanges,
  type GeneratedFile,
  type GenerateOptions,
  type Generation,
  generateRepo,
  generationBlockers,
  type Problem,
  pipelineFiles,
  producersOf,
  type Repo,
  selectFolders,
  type ValidateOptions,
  validateAggregate,
  validateProduct,
  validateRepo,
  validationOf,
} from '#core';
import { lineageOf, unknownModels } from '#integrations';
import { type CatalogOptions, type CatalogReport, readStatus, writeSite } from './catalog.js';

/** The answers about a repo at one time. It holds until its workspace is told of a change. */
export class Snapshot {
  constructor(
    readonly rootDir: string,
    /** The model. Any derived value can be asked of it, and shares the workspace's cache. */
    readonly repo: Repo,
  ) {}

  /** Every problem; with `folders`, those of these products and of the root file. */
  problems(folders?: readonly string[]): Problem[] {
    return validateRepo(this.repo, folders);
  }

  /** What a product's own files, the root file and the ports that it reads decide. */
  productProblems(folder: string): Problem[] {
    return validateProduct(this.repo, folder);
  }

  /** What only the whole repo decides. */
  aggregateProblems(): Problem[] {
    return validateAggregate(this.repo);
  }

  /** The verdict on the products that a user names. */
  validate(options: ValidateOptions = {}): ReturnType<typeof validationOf> {
    const { problems, report } = validationOf(this.repo, options);
    const unknown = unknownModels(this.repo, selectFolders(this.repo, options.products));
    return { problems, report: unknown > 0 ? { ...report, unknown_models: unknown } : report };
  }

  /** The folders of the products that a product reads. */
  producersOf(folder: string): readonly string[] {
    return producersOf(this.repo, folder);
  }

  /** The errors that stop `generate`. */
  blockers(folders?: readonly string[]): Problem[] {
    return generationBlockers(this.repo, folders);
  }

  /** The orchestrators' files, for products that nothing blocks. */
  pipelines(folders?: readonly string[]): GeneratedFile[] {
    return pipelineFiles(this.repo, folders);
  }

  /** The generated files that are kept in git. */
  committed(folders?: readonly string[]): FileChanges {
    return committedChanges(this.repo, folders);
  }

  catalog(status?: CatalogStatus): Catalog {
    return catalogOf(this.repo, lineageOf(this.repo), status);
  }

  /** Writes the catalog's site to disk. */
  writeCatalog(options: CatalogOptions = {}): CatalogReport {
    return writeSite(this.rootDir, this.repo.root.file, this.catalog(readStatus(options.status)), options);
  }

  /** Writes the generated files to disk. Tell the workspace before asking it more. */
  generate(options: GenerateOptions = {}): Generation {
    return generateRepo(this.rootDir, this.repo, options);
  }
}
