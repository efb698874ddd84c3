import type { FileTree } from '../../syntax/files/file-tree.js';
import { joinPath } from '../../syntax/files/paths.js';
import { visibleEntries } from '../../syntax/files/walk.js';
import { lazy, memoize } from '../../syntax/lazy.js';
import type { Product } from '../product.js';
import type { OfferedPort, Repo } from '../repo.js';
import { isProductFolder, loadProduct, portFolders } from './product.js';
import { type IntegrationSource, loadRegistry } from './registry.js';
import { loadRoot } from './root.js';

/** With `environment`, every setting is that of the environment; `root.environment` is set only if it exists. */
export function loadRepo(files: FileTree, integrations: IntegrationSource, environment?: string): Repo {
  const { root, problems, usable: settingsUsable } = loadRoot(files, environment);
  const before = problems.length;
  const registry = loadRegistry(integrations, root.plugins, problems);
  const usable = settingsUsable && problems.length === before;
  const dirOf = (folder: string): string => joinPath(root.productsDir.value, folder);

  const candidates = lazy(() => {
    const entries = usable ? visibleEntries(files, root.productsDir.value) : [];
    return new Set(entries.filter(({ kind }) => kind === 'folder').map(({ name }) => name));
  });
  const isProduct = (folder: string): boolean => candidates().has(folder) && isProductFolder(files, dirOf(folder));
  const folders = lazy(() => [...candidates()].filter(isProduct));
  const load = memoize((folder: string) => loadProduct(files, root, folder));
  const products = lazy(() => folders().map(load));

  const outputPorts = lazy(() => {
    const owners = new Map<string, string[]>();
    for (const folder of folders()) {
      for (const name of portFolders(files, dirOf(folder), 'outputs'))
        owners.set(name, [...(owners.get(name) ?? []), folder]);
    }
    return owners;
  });

  const portReadBy = (reader: Product, name: string): OfferedPort | undefined => {
    const offered = (outputPorts().get(name) ?? [])
      .filter((folder) => folder !== reader.folder)
      .map(load)
      .flatMap((product) => product.outputs.filter((port) => port.name === name).map((port) => ({ product, port })));
    // Two ports of one name are a mistake of their own, which should not spill onto the reader.
    const listsReader = ({ port }: OfferedPort): boolean =>
      port.readers.some(({ kind, name }) => kind === 'product' && name === reader.folder);
    return offered.length > 1 ? (offered.find(listsReader) ?? offered[0]) : offered[0];
  };

  return {
    files,
    root,
    registry,
    rootProblems: problems,
    usable,
    get folders() {
      return folders();
    },
    get products() {
      return products();
    },
    product: (folder) => (isProduct(folder) ? load(folder) : undefined),
    portReadBy,
    get outputPorts() {
      return outputPorts();
    },
  };
}
