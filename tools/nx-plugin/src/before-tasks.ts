import type { PreTasksExecution } from '@nx/devkit';
import { isError, validateAggregate } from '#core';
import { fingerprintOf } from './cache/fingerprints.js';
import { leaveUnmarked, placeMarkers } from './cache/markers.js';
import { openSession } from './memory/session.js';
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

export const preTasksExecution: PreTasksExecution<PluginOptions> = (options, { id, workspaceRoot, argv }) => {
  const { validateTargetName, generateTargetName } = targetNames(options);
  const validates = names(argv, validateTargetName);
  noteBase(argv);
  leaveUnmarked(id);
  noteAllClear();
  try {
    const session = openSession(workspaceRoot);
    if (session.repo.usable && session.code.isLoaded) {
      placeMarkers(workspaceRoot, {
        runId: id,
        folders: session.repo.folders,
        // Any other target may depend on either. If `generate` runs after all, it is merely never a hit.
        works: validates && !names(argv, generateTargetName) ? ['validate'] : CACHED_WORK,
        fingerprintOf: (work, folder) => fingerprintOf(session, work, folder),
      });
    }
    if (validates) {
      const problems = validateAggregate(session.repo);
      if (!problems.every(isError)) letWarningsThrough(argv);
      if (problems.length === 0 && session.code.isLoaded) noteAllClear(session.repo.folders);
    }
    session.close();
  } catch {
    // The command may have nothing to do with data products. If it has, its tasks run and name the fault.
  }
};
