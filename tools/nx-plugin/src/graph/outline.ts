import { joinPath, type Product, remembered, unique } from '#core';
import { listedReaders, sourcesIn } from '../hashing/sources.js';

/** What the graph needs to know of a product. Paths start at the platform's root. */
export interface Outline {
  readonly tags: readonly string[];
  readonly details: {
    readonly description: string | undefined;
    readonly owner: string | undefined;
    readonly technicalOwner: string | undefined;
    readonly technologies: string[];
    /** The tables of each output port. */
    readonly ports: Record<string, string[]>;
  };
  /** Each input port's file, with the product and the folder of the port that it reads. */
  readonly reads: readonly { readonly file: string; readonly product: string; readonly portDir: string }[];
  readonly readers: readonly string[];
  readonly usesDbt: boolean;
  /** Its ODCS contracts and Data Package descriptors. */
  readonly dataContracts: readonly string[];
}

const DATA_CONTRACT = /^(?!(in|out)puts\/).*(\.odcs\.ya?ml|(^|\/)datapackage\.json)$/;

function tagsOf({ kind, domain, tables }: Product): string[] {
  const holdsPii = tables.some(({ columns }) => columns.some(({ pii }) => pii));
  return [kind && `kind:${kind}`, domain && `domain:${domain}`, holdsPii && 'pii'].filter(
    (tag): tag is string => !!tag,
  );
}

export const outlineOf = remembered('nx-outline', (repo, folder): Outline | undefined => {
  const product = repo.product(folder);
  if (product === undefined) return undefined;
  const { root, registry, files } = repo;
  const executors = product.tables.map(({ settings }) => settings.executor.value);
  return {
    tags: tagsOf(product),
    details: {
      description: product.description,
      owner: product.owner,
      technicalOwner: product.technicalOwner,
      technologies: unique([...executors, product.settings.orchestrator.value, root.warehouse.value]),
      ports: Object.fromEntries(product.outputs.map(({ name, tables }) => [name, tables.map(({ name }) => name)])),
    },
    reads: product.inputs.flatMap((input) => {
      const offered = input.form === 'product' && input.from !== undefined && repo.portReadBy(product, input.from);
      return offered ? [{ file: input.file, product: offered.product.folder, portDir: offered.port.dir }] : [];
    }),
    readers: listedReaders(repo, folder),
    usesDbt: [...registry.executors.values()].some(({ committedFiles }) =>
      committedFiles?.concern({ product, root, registry, files }),
    ),
    dataContracts: sourcesIn(repo, product.dir)
      .filter(({ name }) => DATA_CONTRACT.test(name))
      .map(({ name }) => joinPath(product.dir, name)),
  };
});
