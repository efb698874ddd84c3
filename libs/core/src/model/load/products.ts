// The members of a repo that span products, in steps so small that a new product or port reaches few other values.
import { groupBy } from '../../syntax/collections.js';
import { joinPath } from '../../syntax/files/paths.js';
import { visibleEntries } from '../../syntax/files/walk.js';
import { perRepo, remembered } from '../derived.js';
import type { Product } from '../product.js';
import type { OfferedPort, Repo } from '../repo.js';
import { isProductFolder, loadProduct, portFolders } from './product.js';

function dirOf({ root }: Repo, folder: string): string {
  return joinPath(root.productsDir.value, folder);
}

const candidatesOf = perRepo('candidate-folders', ({ usable, files, root }) => {
  const entries = usable ? visibleEntries(files, root.productsDir.value) : [];
  return new Set(entries.filter(({ kind }) => kind === 'folder').map(({ name }) => name));
});

const isProduct = remembered(
  'is-product',
  (repo, folder) => candidatesOf(repo).has(folder) && isProductFolder(repo.files, dirOf(repo, folder)),
);

export const foldersOf = remembered('product-folders', (repo): readonly string[] =>
  [...candidatesOf(repo)].filter((folder) => isProduct(repo, folder)),
);

const loaded = perRepo('product', ({ files, root }, folder) => loadProduct(files, root, folder));

export function productIn(repo: Repo, folder: string): Product | undefined {
  return isProduct(repo, folder) ? loaded(repo, folder) : undefined;
}

export const productsOf = perRepo('products', (repo) => repo.folders.map((folder) => loaded(repo, folder)));

const outputFoldersOf = remembered('output-folders', (repo, folder) =>
  portFolders(repo.files, dirOf(repo, folder), 'outputs'),
);

export const outputPortsOf = perRepo('output-ports', (repo): Repo['outputPorts'] => {
  const ports = repo.folders.flatMap((folder) => outputFoldersOf(repo, folder).map((name) => ({ name, folder })));
  const byName = groupBy(ports, ({ name }) => name);
  return new Map([...byName].map(([name, same]) => [name, same.map(({ folder }) => folder)]));
});

const ownersOfPort = remembered('port-owners', (repo, name) => repo.outputPorts.get(name) ?? []);

export function portReadBy(repo: Repo, reader: Product, name: string): OfferedPort | undefined {
  const offered = ownersOfPort(repo, name)
    .filter((folder) => folder !== reader.folder)
    .map((folder) => loaded(repo, folder))
    .flatMap((product) => product.outputs.filter((port) => port.name === name).map((port) => ({ product, port })));
  // Two ports of one name are a mistake of their own, which should not spill onto the reader.
  const listsReader = ({ port }: OfferedPort): boolean =>
    port.readers.some(({ kind, name }) => kind === 'product' && name === reader.folder);
  return offered.length > 1 ? (offered.find(listsReader) ?? offered[0]) : offered[0];
}
