import { setImmediate } from 'node:timers/promises';
import type { PreTasksExecution, PreTasksExecutionContext, ProjectConfiguration, ProjectGraph } from '@nx/devkit';
import { trackedAndMatched } from './hashing/tracked.js';
import { type PluginOptions, type TargetNames, targetNames } from './options.js';
import { requireFromNx, unsafeSetting, unsupportedNx } from './settings.js';

let lastProjects: readonly ProjectConfiguration[] | undefined;

/** The hook is not handed the projects, so it looks at those that this process last saw. */
export function keepProjects(projects: Record<string, ProjectConfiguration>): void {
  lastProjects = Object.values(projects);
}

/** While its graph holds, the daemon starts the plugin for the hook alone. The public reader loads all of Nx first. */
function storedProjects(workspaceRoot: string): ProjectConfiguration[] {
  type GraphCache = { readProjectGraphCache(): { projectGraph: ProjectGraph } | ProjectGraph | null };
  const stored = requireFromNx<GraphCache>(workspaceRoot, 'src/project-graph/nx-deps-cache').readProjectGraphCache();
  if (stored === null) throw new Error("datapatchbay cannot read Nx's graph to check its targets; run `nx reset`");
  return Object.values(('nodes' in stored ? stored : stored.projectGraph).nodes).map(({ name, data }) => ({
    ...data,
    name,
  }));
}

/** Nx takes `--flag a b`, `--flag=a,b` and `--flag "a b"` alike. */
function valuesOf(argv: readonly string[], flag: RegExp): string[] {
  const flags = argv.join(' ').split(/ (?=-)/);
  return flags.map((text) => text.split(/[ ,=]+/)).flatMap(([name = '', ...values]) => (flag.test(name) ? values : []));
}

const targetsOf = (argv: readonly string[]): string[] => valuesOf(argv, /^(-t|--targets?)$/);

/** `affected` selects nothing for a change that only adds files which Nx ignores. */
async function ignoredFiles(workspaceRoot: string, aggregates: readonly ProjectConfiguration[]): Promise<string> {
  if (aggregates.length === 0) return '';
  const suspects = await trackedAndMatched(workspaceRoot);
  if (suspects.size === 0) return '';
  const { ignoredFilesIn } = await import('./engine.js');
  return aggregates
    .flatMap(({ metadata }) => ignoredFilesIn(workspaceRoot, metadata?.datapatchbay.platform, suspects))
    .join('\n');
}

/** A setting may keep a task from being selected, and so from refusing by itself. */
async function refusalOf(names: TargetNames, context: PreTasksExecutionContext): Promise<string | undefined> {
  const { argv, nxJsonConfiguration, workspaceRoot } = context;
  // Nx still takes the old spelling, such as `affected:test --target=validate`.
  const [command = ''] = (argv[2] ?? '').split(':');
  const isForAll = ['affected', 'run-many'].includes(command) && valuesOf(argv, /^(-p|--projects)$/).length === 0;
  const named = targetsOf(argv).filter((name) => Object.values(names).includes(name));
  if (!isForAll || named.length === 0) return undefined;
  const ownProjects = (lastProjects ?? storedProjects(workspaceRoot)).filter(({ metadata }) => metadata?.datapatchbay);
  for (const name of named) {
    const ours = ownProjects.filter(({ targets }) => targets?.[name]?.metadata?.datapatchbay);
    const aggregates =
      name === names.validateTargetName ? ownProjects.filter(({ metadata }) => !metadata?.datapatchbay.folder) : [];
    const replaced = aggregates.find((project) => !ours.includes(project));
    if (replaced)
      return `a target or script in ${replaced.root} replaces ${replaced.name}:${name}, which gives the verdict; rename it, or set the plugin's option validateTargetName`;
    const unsafe = ours.map((project) => unsafeSetting(project, name, nxJsonConfiguration)).find(Boolean);
    const refusal = ours.length > 0 && (unsupportedNx(workspaceRoot) ?? unsafe);
    if (refusal) return refusal;
    const ignored = command === 'affected' && (await ignoredFiles(workspaceRoot, aggregates));
    if (ignored) return ignored;
  }
  return undefined;
}

function onlyRuns(names: TargetNames, argv: readonly string[]): boolean {
  const targets = argv[2] === 'run' ? (argv[3] ?? '').split(':').slice(1, 2) : targetsOf(argv);
  return targets.includes(names.validateTargetName) && targets.every((name) => Object.values(names).includes(name));
}

let earlierHooks: Promise<unknown> = Promise.resolve();

/** No task needs this hook. It does the few things for which the command line must be known. */
export const preTasksExecution: PreTasksExecution<PluginOptions> = (options, context) => {
  // Nx collects a hook's variables through a proxy in `process.env`, and that of an overlapping command writes through
  // to this one. So each hook keeps its own proxy, and waits until Nx has sent the earlier ones' variables.
  const { env } = process;
  const turn = earlierHooks.then(async () => {
    const names = targetNames(options);
    const refusal = await refusalOf(names, context);
    if (refusal) throw new Error(refusal);
    env.DPB_NX_BASE = valuesOf(context.argv, /^--base$/).at(-1) ?? '';
    // There Nx drops what a successful batch prints, unless it streams, and the warnings' annotations with it.
    if (env.GITHUB_ACTIONS && onlyRuns(names, context.argv)) env.NX_STREAM_OUTPUT = 'true';
  });
  earlierHooks = Promise.allSettled([turn]).then(() => setImmediate());
  return turn;
};
