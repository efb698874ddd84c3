import type { FileTree } from '../syntax/files/file-tree.js';
import type { Problem } from '../syntax/problems/problem.js';
import type { Registry } from './plugin/integration.js';
import type { OutputPort, Product } from './product.js';
import type { RootSettings } from './settings.js';

export interface OfferedPort {
  readonly product: Product;
  readonly port: OutputPort;
}

/** One look at a repo. Files are read on first use and never again. */
export interface Repo {
  readonly files: FileTree;
  readonly root: RootSettings;
  readonly registry: Registry;
  readonly rootProblems: readonly Problem[];
  /** False where an error in the root file spoils a setting. The repo then has no products. */
  readonly usable: boolean;
  /** The products' folder names, sorted. */
  readonly folders: readonly string[];
  readonly products: readonly Product[];
  product(folder: string): Product | undefined;
  /** The output port that `reader` gets with `from: name`: one of another product. */
  portReadBy(reader: Product, name: string): OfferedPort | undefined;
  /** The name of every output port, with the folders that have one so named. */
  readonly outputPorts: ReadonlyMap<string, readonly string[]>;
}
