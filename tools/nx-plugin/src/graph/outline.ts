import { type FileTree, type Product, type Repo, remembered, unique } from '#core';

export interface PortReadOutline {
  /** The reader's input port file. */
  readonly file: string;
  /** The folder of the product that is read. */
  readonly product: string;
  readonly portDir: string;
}

/** What the graph needs to know of a product. */
export interface Outline {
  readonly tags: readonly string[];
  readonly description: string | undefined;
  readonly owner: string | undefined;
  readonly technicalOwner: string | undefined;
  readonly technologies: readonly string[];
  readonly reads: readonly PortReadOutline[];
  readonly refreshesCommittedFiles: boolean;
  /** Its ODCS contracts and Data Package descriptors. */
  readonly dataContracts: readonly string[];
}

const DATA_CONTRACT = /\.odcs\.ya?ml$|^datapackage\.json$/;
const NOT_SEARCHED = /^(\..*|node_modules|__pycache__)$/;

function dataContractsIn(files: FileTree, dir: string, portDirs: readonly string[]): string[] {
  return (files.list(dir) ?? []).flatMap(({ name, kind, isLink }) => {
    const entry = `${dir}/${name}`;
    if (NOT_SEARCHED.test(name) || portDirs.includes(entry)) return [];
    if (kind === 'file') return DATA_CONTRACT.test(name) ? [entry] : [];
    return isLink ? [] : dataContractsIn(files, entry, portDirs);
  });
}

function tagsOf({ kind, domain, tables }: Product): string[] {
  const holdsPii = tables.some(({ columns }) => columns.some(({ pii }) => pii));
  return [kind && `kind:${kind}`, domain && `domain:${domain}`, holdsPii && 'pii'].filter(
    (tag): tag is string => !!tag,
  );
}

function portsReadBy(repo: Repo, product: Product): PortReadOutline[] {
  return product.inputs.flatMap((input) => {
    const offered = input.form === 'product' && input.from !== undefined && repo.portReadBy(product, input.from);
    return offered ? [{ file: input.file, product: offered.product.folder, portDir: offered.port.dir }] : [];
  });
}

export const outlineOf = remembered('nx-outline', (repo, folder): Outline | undefined => {
  const product = repo.product(folder);
  if (product === undefined) return undefined;
  const { root, registry, files } = repo;
  const executors = product.tables.map(({ settings }) => settings.executor.value);
  return {
    tags: tagsOf(product),
    description: product.description,
    owner: product.owner,
    technicalOwner: product.technicalOwner,
    technologies: unique([...executors, product.settings.orchestrator.value, root.warehouse.value]),
    reads: portsReadBy(repo, product),
    refreshesCommittedFiles: [...registry.executors.values()].some(({ committedFiles }) =>
      committedFiles?.concern({ product, root, registry, files }),
    ),
    dataContracts: dataContractsIn(files, product.dir, [`${product.dir}/inputs`, `${product.dir}/outputs`]),
  };
});
