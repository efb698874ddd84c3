import type { TargetConfiguration } from '@nx/devkit';
import { pipelinePath, ROOT_FILES } from '#core';
import { markerInputs } from '../cache/markers.js';
import type { TargetNames } from '../options.js';
import { type CachedWork, TASK_EXECUTOR, type TaskOptions } from '../tasks/work.js';
import type { Outline } from './outline.js';
import type { Survey } from './survey.js';

type Targets = Record<string, TargetConfiguration>;
type Inputs = NonNullable<TargetConfiguration['inputs']>;

const GLOB_SYNTAX = /[*?[\]{}()!@+|,\\]/g;

function literal(location: string): string {
  // Matching a little more is safe for an input, and Nx has no escape that works in all of its globs.
  return `{workspaceRoot}/${location.replace(GLOB_SYNTAX, '?')}`;
}

function everythingIn(dir: string): string {
  return dir === '.' ? '{workspaceRoot}/**/*' : `${literal(dir)}/**/*`;
}

function filesOrFolders(locations: readonly string[]): string[] {
  return locations.flatMap((location) => [literal(location), everythingIn(location)]);
}

function task(options: TaskOptions, description: string, inputs: Inputs): TargetConfiguration {
  return { executor: TASK_EXECUTOR, options, cache: false, inputs, outputs: [], metadata: { description } };
}

function dpb(commands: readonly string[][], description: string, inputs: Inputs): TargetConfiguration {
  return { executor: 'datapatchbay:dpb', options: { commands }, cache: false, inputs, metadata: { description } };
}

/** These choose the tasks of `nx affected`. Whether a result can be reused is settled by the marker. */
function productInputs(survey: Survey, outline: Outline | undefined): Inputs {
  return [
    '{projectRoot}/**/*',
    '!{projectRoot}/**/__pycache__/**/*',
    ...ROOT_FILES.map(literal),
    ...(outline?.reads.map(({ portDir }) => portDir) ?? [survey.productsDir]).map(everythingIn),
    ...filesOrFolders(survey.pluginPaths),
  ];
}

export function productTargets(survey: Survey, folder: string, names: TargetNames, aggregate: string): Targets {
  const outline = survey.outlines.get(folder);
  const output = pipelinePath(survey.outputDir, folder);
  const cached = (work: CachedWork, description: string): TargetConfiguration => {
    const inputs = [...productInputs(survey, outline), ...markerInputs(work, folder)];
    return { ...task({ work, product: folder }, description, inputs), cache: outline !== undefined };
  };
  const targets: Targets = {
    [names.validateTargetName]: cached('validate', "Checks the product's files, and the ports that it reads"),
    [names.generateTargetName]: {
      ...cached('generate', `Writes ${output}`),
      // Nx would take such a path for a glob, and a hit could then touch other files.
      ...(output.search(GLOB_SYNTAX) === -1 ? { outputs: [literal(output)] } : { cache: false }),
      dependsOn: outline?.refreshesCommittedFiles
        ? [{ projects: [aggregate], target: names.generateDbtTargetName }]
        : [],
    },
  };
  if (outline !== undefined && outline.dataContracts.length > 0) {
    const commands = outline.dataContracts.map((file) => ['data', 'validate', file]);
    targets[names.validateDataTargetName] = dpb(commands, 'Checks data files against their contracts', [
      '{projectRoot}/**/*',
    ]);
  }
  return targets;
}

export function aggregateTargets({ aggregatePaths }: Survey, names: TargetNames): Targets {
  const inputs = aggregatePaths ? [...ROOT_FILES.map(literal), ...filesOrFolders(aggregatePaths)] : [everythingIn('.')];
  return {
    [names.validateTargetName]: task({ work: 'aggregate' }, 'Checks the rules that span products', inputs),
    [names.generateDbtTargetName]: task({ work: 'generate-dbt' }, 'Writes the committed dbt files', inputs),
    [names.diffTargetName]: dpb([['diff']], 'Shows what a change does to those who read the data', inputs),
  };
}
