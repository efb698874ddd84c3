import type { CreateDependencies, DependencyType, RawProjectGraphDependency } from '@nx/devkit';
import { keepProjects } from '../command.js';
import type { PluginOptions } from '../options.js';

/** In a project's metadata, under `datapatchbay`. A user's `project.json` may rename the project, but keeps this. */
export interface Lineage {
  readonly platform: string;
  /** The aggregate has none. */
  readonly folder?: string;
  /** Each input port's file, with the folder of the product that it reads. */
  readonly reads: readonly { readonly file: string; readonly product: string }[];
}

// Importing the enum would load all of @nx/devkit, at every start of the plugin.
const STATIC = 'static' as DependencyType.static;
const IMPLICIT = 'implicit' as DependencyType.implicit;

export const createDependencies: CreateDependencies<PluginOptions> = (_options, context) => {
  keepProjects(context.projects);
  const products = Object.entries(context.projects).flatMap(([name, { metadata }]) => {
    const lineage: Lineage | undefined = metadata?.datapatchbay;
    return lineage?.folder ? [{ ...lineage, name }] : [];
  });
  const nameOf = new Map(products.map(({ platform, folder, name }) => [`${platform}/${folder}`, name]));
  return products.flatMap(({ name: source, platform, reads }) =>
    reads.flatMap(({ file, product }): RawProjectGraphDependency[] => {
      const target = nameOf.get(`${platform}/${product}`);
      if (target === undefined) return [];
      // Nx refuses an edge that names a file which git ignores.
      const isTracked = context.fileMap.projectFileMap[source]?.some((tracked) => tracked.file === file);
      return [isTracked ? { source, target, type: STATIC, sourceFile: file } : { source, target, type: IMPLICIT }];
    }),
  );
};
