import { setImmediate } from 'node:timers/promises';
import type { PreTasksExecution, PreTasksExecutionContext } from '@nx/devkit';
import { standingFindings } from './cache/findings.js';
import { placeMarkers, unmarkedVariables } from './cache/markers.js';
import { diskStamps } from './memory/stamps.js';
import { type PluginOptions, targetNames } from './options.js';
import { allClearVariables } from './tasks/all-clear.js';
import { baseVariables } from './tasks/base.js';
import { CACHED_WORK } from './tasks/work.js';

/** Whether a command line has the target, as in `-t a,b`, `--target=a` or `run project:a:configuration`. */
function names(argv: readonly string[], target: string): boolean {
  const spaced = (text: string): string => ` ${text.replace(/[,=:]/g, ' ')} `;
  return spaced(argv.slice(2).join(' ')).includes(spaced(target));
}

/** Nx hides what a successful task prints, unless it streams; and its terminal UI takes the output away on exit. */
function lettingWarningsThrough(argv: readonly string[]): NodeJS.ProcessEnv {
  const wantsTui = argv.some((argument) => /^(--tui|(.*=)?tui)(=true)?$/.test(argument));
  return { NX_STREAM_OUTPUT: 'true', ...(!wantsTui && { NX_TUI: 'false' }) };
}

/** Places the markers, and returns the environment variables for the run's tasks. */
async function prepareRun(
  options: PluginOptions | undefined,
  { id, workspaceRoot, argv }: PreTasksExecutionContext,
): Promise<NodeJS.ProcessEnv> {
  const { validateTargetName, generateTargetName } = targetNames(options);
  const validates = names(argv, validateTargetName);
  // Any other target may depend on either. If `generate` runs after all, it is merely never a hit.
  const works = validates && !names(argv, generateTargetName) ? (['validate'] as const) : CACHED_WORK;
  const variables = { ...baseVariables(argv), ...unmarkedVariables(id), ...allClearVariables() };
  try {
    const stamps = diskStamps(workspaceRoot);
    const findings = standingFindings(stamps, { works }) ?? (await import('./cache/inspect.js')).inspect(stamps, works);
    if (validates && findings.aggregate.hasWarnings) Object.assign(variables, lettingWarningsThrough(argv));
    if (findings.aggregate.isClear) Object.assign(variables, allClearVariables(findings.folders));
    Object.assign(variables, placeMarkers(workspaceRoot, id, findings, works));
  } catch {
    // The command may have nothing to do with data products. If it has, its tasks run and name the fault.
  }
  return variables;
}

let earlierHooks: Promise<unknown> = Promise.resolve();

/*
 * Nx collects a hook's variables through a proxy in `process.env`. Where the hooks of two commands overlap, the second
 * proxy writes through to the first. So each hook keeps its own proxy, and waits until Nx has sent the earlier ones'.
 */
export const preTasksExecution: PreTasksExecution<PluginOptions> = (options, context) => {
  const { env } = process;
  const turn = earlierHooks.then(async () => void Object.assign(env, await prepareRun(options, context)));
  earlierHooks = Promise.allSettled([turn]).then(() => setImmediate());
  return turn;
};
