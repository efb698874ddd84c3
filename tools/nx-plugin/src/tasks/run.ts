import type { ExecutorContext } from '@nx/devkit';
import { productProjects } from '../graph/edges.js';

export function skipsCache(): boolean {
  return process.env.NX_SKIP_NX_CACHE === 'true';
}

/** The kind of work of each task in this run; `undefined` for one that is not ours. */
export function worksOfRun({ taskGraph, projectsConfigurations }: ExecutorContext): unknown[] {
  return Object.values(taskGraph?.tasks ?? {}).map(
    ({ target: { project, target } }) => projectsConfigurations.projects[project]?.targets?.[target]?.options?.work,
  );
}

/** A product that git ignores, or whose folder is a symlink, has no project and so no task of its own. */
export function foldersWithTasks({ projectsConfigurations }: ExecutorContext): string[] {
  return productProjects(projectsConfigurations.projects).map(({ folder }) => folder);
}
