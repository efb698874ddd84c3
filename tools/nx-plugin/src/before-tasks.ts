import type { PreTasksExecution } from '@nx/devkit';
import { standingFindings } from './cache/findings.js';
import { leaveUnmarked, placeMarkers } from './cache/markers.js';
import { diskStamps } from './memory/stamps.js';
import { type PluginOptions, targetNames } from './options.js';
import { noteAllClear } from './tasks/all-clear.js';
import { noteBase } from './tasks/base.js';
import { CACHED_WORK } from './tasks/work.js';

/** Whether a command line has the target, as in `-t a,b`, `--target=a` or `run project:a:configuration`. */
function names(argv: readonly string[], target: string): boolean {
  const spaced = (text: string): string => ` ${text.replace(/[,=:]/g, ' ')} `;
  return spaced(argv.slice(2).join(' ')).includes(spaced(target));
}

/** Nx hides what a successful task prints, unless it streams; and its terminal UI takes the output away on exit. */
function letWarningsThrough(argv: readonly string[]): void {
  process.env.NX_STREAM_OUTPUT = 'true';
  if (!argv.some((argument) => /^(--tui|(.*=)?tui)(=true)?$/.test(argument))) process.env.NX_TUI = 'false';
}

export const preTasksExecution: PreTasksExecution<PluginOptions> = async (options, { id, workspaceRoot, argv }) => {
  const { validateTargetName, generateTargetName } = targetNames(options);
  const validates = names(argv, validateTargetName);
  // Any other target may depend on either. If `generate` runs after all, it is merely never a hit.
  const works = validates && !names(argv, generateTargetName) ? (['validate'] as const) : CACHED_WORK;
  noteBase(argv);
  leaveUnmarked(id);
  noteAllClear();
  try {
    const stamps = diskStamps(workspaceRoot);
    const findings = standingFindings(stamps, { works }) ?? (await import('./cache/inspect.js')).inspect(stamps, works);
    if (validates && findings.aggregate.hasWarnings) letWarningsThrough(argv);
    if (findings.aggregate.isClear) noteAllClear(findings.folders);
    placeMarkers(workspaceRoot, id, findings, works);
  } catch {
    // The command may have nothing to do with data products. If it has, its tasks run and name the fault.
  }
};
