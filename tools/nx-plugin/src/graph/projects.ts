import { existsSync } from 'node:fs';
import path, { posix } from 'node:path';
import type { CreateNodesContext, CreateNodesResultArray, ProjectConfiguration } from '@nx/devkit';
import { escapes, groupBy, joinPath, memoize, messageOf, PRODUCT_FILES, ROOT_FILES } from '#core';
import { type PluginOptions, targetNames } from '../options.js';
import { Platform } from '../platform.js';
import type { Lineage } from './edges.js';
import { outlineOf } from './outline.js';
import { type Namer, projectNamer, USER_PROJECT_FILES } from './project-names.js';
import { TargetBuilder } from './targets.js';

const AGGREGATE = 'data-products';

type Project = ProjectConfiguration & { name: string };

const isNamed = (names: readonly string[]) => (file: string) => names.includes(posix.basename(file));

/** Each platform's folder, with the files that show it. One whose root file is gone must still fail. */
function platformsOf(files: readonly string[], workspaceRoot: string): Map<string | undefined, string[]> {
  const rootAbove = memoize((folder: string): string | undefined => {
    if (ROOT_FILES.some((name) => existsSync(path.join(workspaceRoot, folder, name)))) return folder;
    return folder === '.' ? undefined : rootAbove(posix.dirname(folder));
  });
  const byDefaultLayout = (file: string): string | undefined => {
    const productsDir = posix.dirname(posix.dirname(file));
    return isNamed(PRODUCT_FILES)(file) && posix.basename(productsDir) === AGGREGATE
      ? posix.dirname(productsDir)
      : undefined;
  };
  const shallowFirst = files.toSorted((a, b) => a.split('/').length - b.split('/').length);
  // Any file will do, so that a platform is found even if Nx ignores all of its YAML.
  return groupBy(shallowFirst, (file) => rootAbove(posix.dirname(file)) ?? byDefaultLayout(file));
}

function aggregateOf(platform: string, productsDir: string, nameFor: Namer): Project {
  const root = joinPath(platform, escapes(productsDir) ? AGGREGATE : productsDir);
  const datapatchbay: Lineage = { platform, reads: [] };
  const metadata = { description: 'What spans all data products', datapatchbay };
  return { root, name: nameFor(platform, root, AGGREGATE), metadata };
}

function projectsIn(platform: Platform, targets: TargetBuilder, nameFor: Namer, seenDirs: Set<string>): Project[] {
  const { repo, dir } = platform;
  const aggregate = aggregateOf(dir, repo.root.productsDir.value, nameFor);
  // A broken root file hides the products from the engine. They stay projects, so that other projects can depend on them.
  const byNx = [...seenDirs]
    .filter((seen) => posix.dirname(seen) === aggregate.root)
    .map((seen) => posix.basename(seen));
  const products = (repo.usable ? repo.folders : byNx).flatMap((folder): Project[] => {
    const root = platform.realPathOf(joinPath(repo.root.productsDir.value, folder));
    if (!seenDirs.has(root) || folder.startsWith('.')) return [];
    const outline = outlineOf(repo, folder);
    const reads = outline?.reads.map(({ file, product }) => ({ file: platform.pathOf(file), product })) ?? [];
    const datapatchbay: Lineage = { platform: dir, folder, reads };
    return [
      {
        root,
        name: nameFor(dir, root, folder),
        projectType: 'library',
        tags: [...(outline?.tags ?? [])],
        metadata: { ...outline?.details, datapatchbay },
        targets: targets.ofProduct(folder, outline, aggregate.name),
      },
    ];
  });
  return [{ ...aggregate, targets: targets.ofAggregate() }, ...products];
}

export function projectsOf(
  configFiles: readonly string[],
  options: PluginOptions | undefined,
  { workspaceRoot, nxJsonConfiguration }: CreateNodesContext,
): CreateNodesResultArray {
  const names = targetNames(options);
  const nameFor = projectNamer(workspaceRoot, configFiles.filter(isNamed(USER_PROJECT_FILES)));
  const productFiles = new Map(configFiles.filter(isNamed(PRODUCT_FILES)).map((file) => [posix.dirname(file), file]));
  const { targetDefaults = {} } = nxJsonConfiguration;
  const mayBeCached =
    !('datapatchbay:task' in targetDefaults) && JSON.stringify(targetDefaults).includes('"cache":true');
  const projectsAt = (dir: string): Project[] => {
    try {
      const platform = new Platform(workspaceRoot, dir);
      const targets = new TargetBuilder(platform, names, mayBeCached);
      const projects = projectsIn(platform, targets, nameFor, new Set(productFiles.keys()));
      platform.workspace.save();
      return projects;
    } catch (cause) {
      // The graph always builds: a fault is for `validate` to report.
      const targets = TargetBuilder.ofUnreadable(dir, names, messageOf(cause));
      return [{ ...aggregateOf(dir, AGGREGATE, nameFor), targets }];
    }
  };
  const platforms = platformsOf(configFiles, workspaceRoot);
  return [...platforms].flatMap(([dir, [file = '']]) =>
    (dir === undefined ? [] : projectsAt(dir)).map(
      (project) => [productFiles.get(project.root) ?? file, { projects: { [project.root]: project } }] as const,
    ),
  );
}
