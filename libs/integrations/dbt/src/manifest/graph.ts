import { posix } from 'node:path';
import { groupBy, normalizePath, perRepo, type Repo, remembered, splitAtProduct } from '#core';
import { projectKeys } from '../lineage/settings.js';
import { readManifestFile } from '../manifest-file.js';
import { cutEntry, type Manifest, type ManifestNode, type ManifestSource, manifestOf } from './parse.js';

export interface GraphNode extends ManifestNode {
  readonly id: string;
  readonly file: string;
  /** The folder of the product that holds its file, or `OUTSIDE`. */
  readonly owner: string;
  /** Whether it is the project's own, so that its file is in the repo. */
  readonly isOwn: boolean;
  readonly isDisabled: boolean;
}

export interface GraphSource extends ManifestSource {
  readonly id: string;
}

/** The owner of what belongs to no product. */
export const OUTSIDE = '';

/** The manifest, indexed by what is asked of it. All but `nodes` include what is disabled. */
export interface Graph {
  readonly nodes: ReadonlyMap<string, GraphNode>;
  readonly sources: ReadonlyMap<string, GraphSource>;
  readonly byOwner: ReadonlyMap<string, readonly GraphNode[]>;
  /** Without tests. */
  readonly byName: ReadonlyMap<string, readonly GraphNode[]>;
  /** By `<source>.<table>` */
  readonly sourcesByName: ReadonlyMap<string, readonly GraphSource[]>;
}

/** Completes "the dbt manifest ...". */
export interface Unusable {
  readonly unusable: string;
  readonly isPastLimit?: true;
}

/** Where `dbt parse` writes, unless the root file says where the manifest is. */
export const manifestFile = remembered('dbt-manifest-file', (repo): string => {
  const { value, level } = repo.root.dbt.manifest;
  const path = level === 'default' ? projectKeys(repo)['target-path'] : undefined;
  return typeof path === 'string' && !path.includes('{') ? normalizePath(`${path}/${posix.basename(value)}`) : value;
});

export const readManifest = remembered('dbt-manifest', (repo): Manifest | Unusable => {
  const read = readManifestFile(repo.files, manifestFile(repo), cutEntry);
  if ('unusable' in read) return read;
  try {
    return manifestOf(read.json);
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) throw cause;
    return { unusable: `is not one that dbt wrote (${cause.message})` };
  }
});

/** Why there is no manifest, or `null`. */
export const manifestFault = remembered('dbt-manifest-fault', (repo): Unusable | null => {
  const manifest = readManifest(repo);
  return 'unusable' in manifest ? manifest : null;
});

export function manifestOrEmpty(repo: Repo): Manifest {
  const manifest = readManifest(repo);
  return 'unusable' in manifest ? { metadata: {}, nodes: {}, disabled: {}, sources: {} } : manifest;
}

/** Old manifests do not name their project. */
export const projectName = remembered('dbt-project-name', (repo): string => {
  return manifestOrEmpty(repo).metadata.project_name ?? String(projectKeys(repo).name ?? '');
});

function isSource(entry: ManifestNode | ManifestSource): entry is ManifestSource {
  return entry.resource_type === 'source';
}

export const graphOf = perRepo('dbt-graph', (repo): Graph => {
  const manifest = manifestOrEmpty(repo);
  const project = projectName(repo);
  const isNamed =
    manifest.metadata.project_name !== undefined ||
    Object.values(manifest.nodes).some((node) => node.package_name === project);
  const products = new Set(repo.folders);
  const placed = (id: string, node: ManifestNode, isDisabled: boolean): GraphNode => {
    const isOwn = !isNamed || (node.package_name ?? project) === project;
    const file = normalizePath(node.original_file_path);
    const folder = isOwn ? splitAtProduct(repo.root.productsDir.value, file)?.folder : undefined;
    return {
      ...node,
      id,
      file,
      owner: folder !== undefined && products.has(folder) ? folder : OUTSIDE,
      isOwn,
      isDisabled,
    };
  };
  const nodes = Object.entries(manifest.nodes).map(([id, node]) => placed(id, node, false));
  const sources = Object.entries(manifest.sources).map(([id, source]) => ({ ...source, id }));
  const all = [...nodes];
  for (const [id, versions] of Object.entries(manifest.disabled)) {
    for (const entry of versions) {
      if (isSource(entry)) sources.push({ ...entry, id });
      else all.push(placed(id, entry, true));
    }
  }
  return {
    nodes: new Map(nodes.map((node) => [node.id, node])),
    sources: new Map(sources.toReversed().map((source) => [source.id, source])),
    byOwner: groupBy(all, ({ owner }) => owner),
    byName: groupBy(
      all.filter(({ resource_type }) => resource_type !== 'test'),
      ({ name }) => name,
    ),
    sourcesByName: groupBy(sources, ({ source_name, name }) => `${source_name}.${name}`),
  };
});

/** Code as dbt keeps it, whatever a checkout did to its line ends. */
export function comparable(code: string): string {
  return code.replace(/\r\n?/g, '\n').trim();
}
