import type { CreateDependenciesContext, PreTasksExecution } from '@nx/devkit';
import { type PluginOptions, targetNames } from './options.js';
import { unsafeSetting, unsupportedNx } from './settings.js';

let graph: Pick<CreateDependenciesContext, 'projects'> | undefined;

/** The hook is not handed the projects, so it looks at those that this process last saw. */
export function keepProjects({ projects }: CreateDependenciesContext): void {
  graph = { projects };
}

/** Nx takes `--flag a b`, `--flag=a,b` and `--flag "a b"` alike. */
function valuesOf(argv: readonly string[], flag: RegExp): string[] {
  const flags = argv.join(' ').split(/ (?=-)/);
  return flags.map((text) => text.split(/[ ,=]+/)).flatMap(([name = '', ...values]) => (flag.test(name) ? values : []));
}

/**
 * No task needs this hook. It does the two things that only the command line tells: it hands `--base` to `diff`, and it
 * refuses a command in which a setting would keep a task from being selected, and so from refusing by itself.
 */
export const preTasksExecution: PreTasksExecution<PluginOptions> = (options, context) => {
  const { argv, nxJsonConfiguration, workspaceRoot } = context;
  const base = valuesOf(argv, /^--base$/).at(-1);
  if (base !== undefined) process.env.NX_BASE = base;

  const coversAll = ['affected', 'run-many'].includes(argv[2] ?? '') && valuesOf(argv, /^(-p|--projects)$/).length === 0;
  const targets = coversAll ? valuesOf(argv, /^(-t|--targets?)$/) : [];
  for (const project of Object.values(graph?.projects ?? {}).filter(({ metadata }) => metadata?.datapatchbay)) {
    for (const name of targets) {
      const isOurs = project.targets?.[name]?.metadata?.datapatchbay !== undefined;
      const isAggregate = !project.metadata?.datapatchbay.folder && name === targetNames(options).validateTargetName;
      const refusal = isOurs
        ? (unsupportedNx(workspaceRoot) ?? unsafeSetting(project, name, nxJsonConfiguration))
        : isAggregate &&
          `a target or script in ${project.root} replaces ${project.name}:${name}, which gives the verdict; rename it, or set the plugin's option validateTargetName`;
      if (refusal) throw new Error(refusal);
    }
  }
};
