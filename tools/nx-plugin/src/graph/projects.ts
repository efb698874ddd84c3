import path from 'node:path';
import type { CreateNodesResultArray, ProjectConfiguration } from '@nx/devkit';
import { PRODUCT_FILES, ROOT_FILES } from '#core';
import { type PluginOptions, targetNames } from '../options.js';
import type { Lineage } from './edges.js';
import type { Outline } from './outline.js';
import { projectNamer, USER_PROJECT_FILES } from './project-names.js';
import { surveyRepo } from './survey.js';
import { aggregateTargets, productTargets } from './targets.js';

const AGGREGATE = 'data-products';

/** The file of each product that Nx can see, by folder. */
function productFiles(configFiles: readonly string[], productsDir: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const file of configFiles) {
    const { dir, base } = path.posix.parse(file);
    const folder = path.posix.basename(dir);
    const isProduct = PRODUCT_FILES.includes(base) && dir !== '' && path.posix.dirname(dir) === productsDir;
    if (isProduct && !folder.startsWith('.')) files.set(folder, file);
  }
  return files;
}

function metadataOf(folder: string, outline: Outline | undefined): ProjectConfiguration['metadata'] {
  const lineage: Lineage = { folder, reads: outline?.reads.map(({ file, product }) => ({ file, product })) ?? [] };
  return {
    description: outline?.description,
    owner: outline?.owner,
    technicalOwner: outline?.technicalOwner,
    technologies: [...(outline?.technologies ?? [])],
    datapatchbay: lineage,
  };
}

export function projectsOf(
  configFiles: readonly string[],
  options: PluginOptions | undefined,
  rootDir: string,
): CreateNodesResultArray {
  const survey = surveyRepo(rootDir);
  const products = productFiles(configFiles, survey.productsDir);
  const [anyProductFile] = products.values();
  const rootFile = configFiles.find((file) => ROOT_FILES.includes(file)) ?? anyProductFile;
  if (rootFile === undefined) return [];

  const names = targetNames(options);
  const userFiles = configFiles.filter((file) => USER_PROJECT_FILES.includes(path.posix.basename(file)));
  const nameFor = projectNamer(rootDir, userFiles);
  const aggregate = {
    name: nameFor(survey.productsDir, AGGREGATE),
    targets: aggregateTargets(survey, names),
    metadata: { description: 'What spans all data products' },
  };
  return [
    [rootFile, { projects: { [survey.productsDir]: aggregate } }],
    ...[...products].map(([folder, file]) => {
      const root = path.posix.dirname(file);
      const outline = survey.outlines.get(folder);
      const project = {
        name: nameFor(root, folder),
        projectType: 'library' as const,
        tags: [...(outline?.tags ?? [])],
        metadata: metadataOf(folder, outline),
        targets: productTargets(survey, folder, names, aggregate.name),
      };
      return [file, { projects: { [root]: project } }] as const;
    }),
  ];
}
