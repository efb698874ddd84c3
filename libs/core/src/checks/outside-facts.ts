import { remembered } from '../model/derived.js';
import { portNamesReadBy } from '../model/lineage.js';
import { roleOfFolder } from '../model/naming.js';
import type { OutsideFacts } from '../model/outside-facts.js';
import type { OutputPort, Product } from '../model/product.js';
import type { Repo } from '../model/repo.js';
import { unique } from '../syntax/collections.js';
import { memoizeWeakly } from '../syntax/lazy.js';
import { suggest } from '../syntax/text/wording.js';

const productReadersOf = memoizeWeakly(
  ({ readers }: OutputPort) => new Set(readers.filter(({ kind }) => kind === 'product').map(({ name }) => name)),
);

function readOf(repo: Repo, reader: Product, from: string): OutsideFacts['reads'][number] {
  const offered = repo.portReadBy(reader, from);
  if (offered === undefined) {
    const isOwn = reader.outputs.some(({ name }) => name === from);
    const fix = isOwn
      ? 'a product reads its own tables directly, so remove this input'
      : suggest(from, repo.outputPorts.keys(), 'name one that `dpb describe` shows, or remove this input');
    return { from, port: undefined, fix };
  }
  const { file, freshness, readersKnown } = offered.port;
  const listsReader = productReadersOf(offered.port).has(reader.folder) || (readersKnown ? false : undefined);
  return { from, port: { product: offered.product.folder, file, freshness, listsReader } };
}

/** A reader whose own file is broken keeps its role, as long as its folder tells which. */
export function roleOf(repo: Repo, folder: string): string | undefined {
  const product = repo.product(folder);
  if (product === undefined) return undefined;
  return product.names?.derived === folder ? product.names.role : roleOfFolder(folder, repo.root.conventions);
}

function gatherFacts(repo: Repo, product: Product): OutsideFacts {
  const readers = unique(product.outputs.flatMap((port) => [...productReadersOf(port)]));
  const executors = [...repo.registry.executors.values()];
  return {
    reads: portNamesReadBy(product).map((from) => readOf(repo, product, from)),
    readerRoles: readers.map((folder) => ({ product: folder, role: roleOf(repo, folder) })),
    executors: Object.fromEntries(executors.map(({ name, checks }) => [name, checks?.outsideFacts?.(repo, product)])),
  };
}

const factsByFolder = remembered('outside-facts', (repo, folder): OutsideFacts => {
  const product = repo.product(folder);
  return product ? gatherFacts(repo, product) : { reads: [], readerRoles: [], executors: {} };
});

export function outsideFacts(repo: Repo, { folder }: Pick<Product, 'folder'>): OutsideFacts {
  return factsByFolder(repo, folder);
}
