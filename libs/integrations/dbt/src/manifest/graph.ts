import { decodeText, groupBy, normalizePath, perRepo, type Repo, remembered, splitAtProduct } from '#core';
import { projectOf } from '../project/project.js';
import { type Manifest, type ManifestNode, type ManifestSource, parseManifest } from './parse.js';

const MAX_MEBIBYTES = 500;

/** A model, seed or snapshot in a product's folder. */
export interface ProductNode {
  readonly type: string;
  readonly name: string;
  readonly file: string;
  readonly product: string;
  readonly code: string | undefined;
  /** The ids of the nodes and sources that it reads. */
  readonly parents: readonly string[];
}

/** The manifest, indexed by what the rules ask of it. */
export interface Graph {
  readonly nodes: ReadonlyMap<string, ProductNode>;
  readonly sources: ReadonlyMap<string, ManifestSource>;
  readonly byProduct: ReadonlyMap<string, readonly ProductNode[]>;
  /** Disabled nodes too. */
  readonly byFile: ReadonlyMap<string, readonly ProductNode[]>;
}

/** Completes "the dbt manifest ...". */
export interface Unusable {
  readonly unusable: string;
  readonly isPastLimit?: true;
}

/** Old manifests do not name their project. */
function projectName(repo: Repo, manifest: Manifest): string | undefined {
  if (manifest.metadata.project_name !== undefined) return manifest.metadata.project_name;
  const project = projectOf(repo);
  const name = project.state === 'read' ? project.keys.name : undefined;
  return Object.values(manifest.nodes).find((node) => node.package_name === name)?.package_name;
}

function indexed(repo: Repo, manifest: Manifest): Graph {
  const project = projectName(repo, manifest);
  const products = new Set(repo.folders);
  const inProduct = (node: ManifestNode): ProductNode | undefined => {
    if (project !== undefined && (node.package_name ?? project) !== project) return undefined;
    const file = normalizePath(node.original_file_path);
    const product = splitAtProduct(repo.root.productsDir.value, file)?.folder;
    if (product === undefined || !products.has(product)) return undefined;
    const { resource_type: type, name, raw_code: code } = node;
    return { type, name, file, product, code, parents: node.depends_on.nodes };
  };
  const nodes = new Map<string, ProductNode>();
  for (const [id, node] of Object.entries(manifest.nodes)) {
    const found = inProduct(node);
    if (found) nodes.set(id, found);
  }
  const disabled = Object.values(manifest.disabled).flatMap((all) => all.flatMap((node) => inProduct(node) ?? []));
  return {
    nodes,
    sources: new Map(Object.entries(manifest.sources)),
    byProduct: groupBy(nodes.values(), (node) => node.product),
    byFile: groupBy([...nodes.values(), ...disabled], (node) => node.file),
  };
}

export function manifestFile({ root }: Pick<Repo, 'root'>): string {
  return root.dbt.manifest.value;
}

const readManifest = remembered('dbt-manifest', (repo): Manifest | Unusable => {
  const content = repo.files.read(manifestFile(repo), MAX_MEBIBYTES * 2 ** 20);
  if (content === undefined) return { unusable: 'is missing' };
  if (content === 'too-large') return { unusable: `is over the limit of ${MAX_MEBIBYTES} MiB`, isPastLimit: true };
  try {
    return parseManifest(decodeText(content) ?? '');
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) throw cause;
    // The JSON parser's own words quote the file and differ between Node versions, and the reason gets hashed.
    const detail = cause.message.includes('JSON') ? 'it is not valid JSON' : cause.message;
    return { unusable: `is not one that dbt wrote (${detail})` };
  }
});

export const graphOf = perRepo('dbt-graph', (repo): Graph | Unusable => {
  const manifest = readManifest(repo);
  return 'unusable' in manifest ? manifest : indexed(repo, manifest);
});

function comparable(code: string): string {
  return code.replace(/\r\n?/g, '\n').trim();
}

/** Whether a file has changed since dbt read it. A node without its code never has. */
export function isStale(code: string | undefined, text: string): boolean {
  return code !== undefined && comparable(code) !== comparable(text);
}
