import { digest, memoize, type Repo, readBytes, remembered } from '#core';
import type { Lineage } from '#lineage';
import { readManifest } from '../manifest/graph.js';
import { piiOf } from './pii.js';
import { analysedIn, relationsOf } from './relations.js';
import { packageFiles } from './settings.js';
import { catalogColumns } from './tables.js';
import { usesOf } from './uses.js';

export function lineageOf(repo: Repo): Lineage {
  return {
    products: repo.folders,
    relationsOf: memoize((folder) => relationsOf(repo, folder)),
    usesOf: memoize((folder) => usesOf(repo, folder)),
    piiOf: (folder) => piiOf(repo, folder).flows,
  };
}

const unknownIn = remembered('dbt-unknown-models', (repo, folder): number => {
  const models = analysedIn(repo, folder).filter(({ node }) => node.type === 'model' || node.type === 'snapshot');
  return models.filter(({ analysis }) => analysis.unknown !== undefined).length;
});

/** How many of these products' models and snapshots are not wholly understood. */
export function unknownModels(repo: Repo, folders: readonly string[] = repo.folders): number {
  return folders.reduce((count, folder) => count + unknownIn(repo, folder), 0);
}

/** Stands for what is used of the files that dbt writes. A parse that changes nothing leaves it as it is. */
export const dbtManifestDigest = remembered('dbt-manifest-digest', (repo): string => {
  const manifest = readManifest(repo);
  const sections = Object.entries(manifest).map(([name, section]) => {
    const members = typeof section === 'object' ? Object.entries(section) : [[name, section]];
    return members.map((member) => digest(JSON.stringify(member))).sort();
  });
  const packages = packageFiles(repo).map((file) => digest(readBytes(repo.files, file) ?? ''));
  return digest(JSON.stringify([sections.map((members) => digest(members.join())), catalogColumns(repo), packages]));
});
