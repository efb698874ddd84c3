import { perProduct, perRepo, remembered } from '../model/derived.js';
import type { Duration, OutputPort, Product, ProductInput } from '../model/product.js';
import type { OfferedPort, Repo } from '../model/repo.js';
import { groupBy, unique } from '../syntax/collections.js';
import { memoizeWeakly } from '../syntax/lazy.js';
import { roleOf } from './grants.js';

/** An output port as one of its readers meets it. */
export interface PortRead {
  /** The folder of the product that offers it. */
  readonly product: string;
  readonly file: string;
  readonly freshness: Duration | undefined;
  /** Whether the port lists the reading product; `undefined` where a broken file hides that. */
  readonly listsReader: boolean | undefined;
  /** Whether the reader gets the values of PII columns, because it or its role is among `pii_readers`. */
  readonly seesPii: boolean;
}

/** An edge of the graph. `port` is `undefined` where no other product has an output port named `from`. */
export interface Read {
  readonly from: string;
  readonly port: PortRead | undefined;
}

/** The `from` of each product input, once. */
export function portNamesReadBy({ inputs }: Product): string[] {
  return unique(inputs.flatMap((port) => (port.form === 'product' && port.from !== undefined ? [port.from] : [])));
}

// A port may have thousands of readers, and each of them asks.
const readersByName = memoizeWeakly(({ readers }: OutputPort) =>
  groupBy(readers, ({ kind, name }) => `${kind} ${name}`),
);

function portRead(repo: Repo, { folder }: Product, { product, port }: OfferedPort): PortRead {
  const asProduct = readersByName(port).get(`product ${folder}`) ?? [];
  const role = roleOf(repo, folder);
  const asRole = (role && readersByName(port).get(`role ${role}`)) || [];
  return {
    product: product.folder,
    file: port.file,
    freshness: port.freshness,
    listsReader: asProduct.length > 0 || (port.readersKnown ? false : undefined),
    seesPii: [...asProduct, ...asRole].some(({ pii }) => pii),
  };
}

/** What a product reads, and with which rights. */
export const readsOf = perProduct('reads', (repo, reader) =>
  portNamesReadBy(reader).map((from): Read => {
    const offered = repo.portReadBy(reader, from);
    return { from, port: offered && portRead(repo, reader, offered) };
  }),
);

/** Each product input that has a `from`, with what that leads to. */
export function resolvedInputs(repo: Repo, product: Product): { input: ProductInput; read: Read }[] {
  const byPort = new Map(readsOf(repo, product.folder).map((read) => [read.from, read]));
  return product.inputs.flatMap((input) => {
    const read = input.form === 'product' && input.from !== undefined ? byPort.get(input.from) : undefined;
    return read && input.form === 'product' ? [{ input, read }] : [];
  });
}

/** The folders of the products that a product reads. */
export function producersOf(repo: Repo, folder: string): string[] {
  return unique(readsOf(repo, folder).flatMap(({ port }) => port?.product ?? []));
}

const consumersByPortFile = perRepo('consumers-by-port', (repo) => {
  const edges = repo.folders.flatMap((folder) =>
    readsOf(repo, folder).map(({ port }) => ({ folder, file: port?.file })),
  );
  return groupBy(edges, ({ file }) => file);
});

const consumersOfFile = remembered('consumers', (repo, file) =>
  (consumersByPortFile(repo).get(file) ?? []).map(({ folder }) => folder),
);

/** The folders of the products that have an input on a port. */
export function consumersOf(repo: Repo, { file }: OutputPort): readonly string[] {
  return consumersOfFile(repo, file);
}

/** The ports that a product reads, as far as they exist. */
export function portsReadBy(repo: Repo, product: Product): OfferedPort[] {
  return portNamesReadBy(product).flatMap((name) => repo.portReadBy(product, name) ?? []);
}
