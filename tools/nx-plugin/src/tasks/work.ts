export type Work = 'validate' | 'generate' | 'generate-runtime' | 'generate-dbt' | 'catalog' | 'aggregate';

/** The options of the executor `datapatchbay:task`. */
export interface TaskOptions {
  readonly work: Work;
  /** The folder of the root file, from the workspace's root. */
  readonly platform?: string;
  readonly product?: string;
  /** The digest of the product's contracts when the graph was built. */
  readonly contracts?: string;
  readonly environment?: string;
  /** Where Nx expects the outputs, from the workspace's root. */
  readonly outputDir?: string;
  /** What kept the graph from being built. The task fails with it. */
  readonly fault?: string;
  readonly strict?: boolean;
}
