import type { ExecutorContext } from '@nx/devkit';
import { lazy } from '#core';
import { standingFindings } from '../cache/findings.js';
import { compareWithMarker } from '../cache/markers.js';
import { productProjects } from '../graph/edges.js';
import { diskStamps } from '../memory/stamps.js';
import { isAllClear } from './all-clear.js';
import { PRODUCTS_AGREE, productIsValid, type TaskResult } from './report.js';
import { foldersWithTasks, skipsCache, worksOfRun } from './run.js';
import type { TaskOptions } from './work.js';

/** Whether none of this run's tasks can change a file. */
function onlyValidates(context: ExecutorContext): boolean {
  const works = worksOfRun(context);
  return works.length > 0 && works.every((work) => work === 'validate' || work === 'aggregate');
}

/** The products whose files Nx has hashed for this run's tasks. */
function hashedFolders({ taskGraph, projectsConfigurations }: ExecutorContext): Set<string> {
  const inRun = new Set(Object.values(taskGraph?.tasks ?? {}).map(({ target }) => target.project));
  const products = productProjects(projectsConfigurations.projects).filter(({ name }) => inRun.has(name));
  return new Set(products.flatMap(({ folder, reads }) => [folder, ...reads.map(({ product }) => product)]));
}

/** The successes that the hook has already established, for which the engine need not be loaded again. */
export function foregoneResults(context: ExecutorContext): (options: TaskOptions) => TaskResult | undefined {
  if (skipsCache() || !onlyValidates(context)) return () => undefined;
  const { root } = context;
  const findings = lazy(() =>
    standingFindings(diskStamps(root), { works: ['validate'], folders: hashedFolders(context) }),
  );
  const isValid = (folder: string): boolean => {
    const fingerprint = findings()?.fingerprints.validate?.get(folder);
    return fingerprint?.reusable === true && compareWithMarker(root, 'validate', folder, fingerprint) === 'same';
  };
  return (options) => {
    if (options.work === 'validate') return isValid(options.product) ? productIsValid(options.product) : undefined;
    return options.work === 'aggregate' && isAllClear(foldersWithTasks(context)) ? PRODUCTS_AGREE : undefined;
  };
}
