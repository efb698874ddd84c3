import { fork } from 'node:child_process';
import { findRoot, messageOf } from '#core';
import { cacheDirOf, codeOf, openWorkspace, Watcher } from '#workspace';
import { EXIT } from '../../command.js';
import { print, tell } from '../../output.js';
import { printVerdict, type ValidateFlags } from './verdict.js';

/** How a restarted watch asks the first process, which stays as its parent, for another restart. */
const RESTART = { variable: 'DPB_WATCH_RESTARTED', exitCode: 75 };

/** Node cannot load a module twice, so a changed plugin takes a new process. */
function restart(): void {
  if (process.env[RESTART.variable]) process.exit(RESTART.exitCode);
  const [, script = '', ...args] = process.argv;
  fork(script, args, { env: { ...process.env, [RESTART.variable]: '1' } }).on('exit', (code) => {
    if (code === RESTART.exitCode) restart();
    else process.exitCode = code ?? EXIT.cancelled;
  });
}

export function watchValidate(products: readonly string[], flags: ValidateFlags): void {
  const rootDir = findRoot(process.cwd());
  const workspace = openWorkspace(rootDir, { cacheDir: cacheDirOf(rootDir, flags), resident: true });
  let loadedCode: string | undefined;
  let lastShown: string | undefined;

  /** An event that changed nothing which a rule reads gets no new verdict. */
  const isNews = (outcome: unknown): boolean => {
    const [before, now] = [lastShown, JSON.stringify([workspace.valuesComputed, outcome])];
    lastShown = now;
    if (before !== undefined && before !== now && !flags.json) tell('');
    return before !== now;
  };

  const check = (): void => {
    const snapshot = workspace.snapshot();
    const { digest } = codeOf(rootDir, snapshot.repo.root.plugins.value);
    loadedCode ??= digest;
    if (digest !== loadedCode) {
      watcher.close();
      restart();
      return;
    }
    const verdict = snapshot.validate({ products, strict: flags.strict });
    if (!isNews(verdict.report)) return;
    if (flags.json) print(JSON.stringify(verdict.report));
    else printVerdict(snapshot, verdict, flags);
  };

  const watcher = new Watcher(workspace, () => {
    try {
      check();
    } catch (cause) {
      const error = messageOf(cause);
      if (!isNews(error)) return;
      tell(`dpb: ${error}`);
      if (flags.json) print(JSON.stringify({ ok: false, error }));
    }
  });
  // Nobody is left to read the verdicts once the parent is gone, or the pipe is closed.
  process.on('disconnect', () => watcher.close());
  process.stdout.on('error', () => watcher.close());
  watcher.start();
}
