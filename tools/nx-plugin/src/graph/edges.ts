import type { CreateDependencies, DependencyType, ProjectConfiguration, RawProjectGraphDependency } from '@nx/devkit';
import type { PluginOptions } from '../options.js';

/** In a product's project metadata, under `datapatchbay`. */
export interface Lineage {
  readonly folder: string;
  /** Each input port's file, with the folder of the product that it reads. */
  readonly reads: readonly { readonly file: string; readonly product: string }[];
}

// Importing the enum would load all of @nx/devkit, at every start of the plugin.
const STATIC = 'static' as DependencyType.static;
const IMPLICIT = 'implicit' as DependencyType.implicit;

/** The projects that are products. A user's `project.json` may have renamed one, so they are told by their metadata. */
export function productProjects(projects: Record<string, ProjectConfiguration>): (Lineage & { name: string })[] {
  return Object.entries(projects).flatMap(([name, { metadata }]) => {
    const lineage: Lineage | undefined = metadata?.datapatchbay;
    return lineage ? [{ ...lineage, name }] : [];
  });
}

export const createDependencies: CreateDependencies<PluginOptions> = (_options, { projects, fileMap }) => {
  const products = productProjects(projects);
  const nameOf = new Map(products.map(({ folder, name }) => [folder, name]));
  return products.flatMap(({ name: source, reads }) =>
    reads.flatMap(({ file, product }): RawProjectGraphDependency[] => {
      const target = nameOf.get(product);
      if (target === undefined) return [];
      // Nx refuses an edge that names a file which git ignores.
      const isTracked = fileMap.projectFileMap[source]?.some((tracked) => tracked.file === file);
      return [isTracked ? { source, target, type: STATIC, sourceFile: file } : { source, target, type: IMPLICIT }];
    }),
  );
};
