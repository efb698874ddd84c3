import { type FSWatcher, watch } from 'node:fs';
import path, { posix } from 'node:path';
import { escapes, isInside, joinPath, type PathsRead } from '#core';
import type { Workspace } from './workspace.js';

/** An editor's save and a switch of branch are bursts of events. A burst ends after this much quiet, or at the latest. */
const BURST = { quietMs: 10, longestMs: 1000 };
/** Every signature is checked now and then, with at most a small share of the time. */
const SWEEP = { everyMs: 2000, shareOfTime: 0.02 };

/** The folders that were listed, and those that lead to any path that was asked for. */
function foldersAround({ files, folders, absent }: PathsRead): Set<string> {
  const around = new Set(folders);
  for (const read of [...files, ...folders, ...absent]) {
    for (let above = posix.dirname(read); !around.has(above) && !escapes(above); above = posix.dirname(above))
      around.add(above);
  }
  return around;
}

/**
 * Tells a resident workspace of changes on disk, and calls `ask` at the start and after each. It watches only the
 * folders that the answers rest on: a watcher for each file, as libraries set them, would be several times as many.
 * What no event shows (a symlink's target, a network drive, the system's limit on watchers) is found by the sweep.
 */
export class Watcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly changedPaths = new Set<string>();
  private burstEndsAt = 0;
  private burst: NodeJS.Timeout | undefined;
  private nextSweep: NodeJS.Timeout | undefined;
  private isClosed = false;

  /** `ask` must not throw. It is also called when nothing that matters has changed. */
  constructor(
    private readonly workspace: Workspace,
    private readonly ask: () => void,
  ) {}

  start(): void {
    this.refresh([]);
    this.workspace.save();
    this.sweepAfter(SWEEP.everyMs);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.burst);
    clearTimeout(this.nextSweep);
    this.unwatch(() => true);
  }

  private refresh(paths: readonly string[] | undefined): void {
    this.workspace.changed(paths);
    this.ask();
    if (this.isClosed) return;
    const wanted = foldersAround(this.workspace.pathsRead());
    this.unwatch((folder) => !wanted.has(folder));
    for (const folder of wanted) if (!this.watchers.has(folder)) this.watch(folder);
  }

  private sweepAfter(delayMs: number): void {
    if (this.isClosed) return;
    this.nextSweep = setTimeout(() => {
      const start = performance.now();
      this.refresh(undefined);
      this.workspace.save();
      this.sweepAfter(Math.max(SWEEP.everyMs, (performance.now() - start) / SWEEP.shareOfTime));
    }, delayMs);
  }

  private watch(folder: string): void {
    try {
      const watcher = watch(path.resolve(this.workspace.rootDir, folder), (_event, name) =>
        this.notice(name === null ? folder : joinPath(folder, name)),
      );
      this.watchers.set(
        folder,
        watcher.on('error', () => this.unwatch((other) => other === folder)),
      );
      // It may have changed between being read and being watched.
      this.notice(folder, { keepWatching: true });
    } catch {
      // It is not there, or there are no watchers left.
    }
  }

  private unwatch(isMeant: (folder: string) => boolean): void {
    for (const [folder, watcher] of this.watchers) {
      if (!isMeant(folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
  }

  private notice(changed: string, { keepWatching = false } = {}): void {
    // A watcher stays with the folder that it was set on, even if another has taken that name.
    if (!keepWatching && this.watchers.has(changed)) this.unwatch((folder) => isInside(changed, folder));
    if (this.changedPaths.size === 0) this.burstEndsAt = performance.now() + BURST.longestMs;
    this.changedPaths.add(changed);
    clearTimeout(this.burst);
    const delayMs = Math.max(0, Math.min(BURST.quietMs, this.burstEndsAt - performance.now()));
    this.burst = setTimeout(() => {
      const paths = [...this.changedPaths];
      this.changedPaths.clear();
      this.refresh(paths);
    }, delayMs);
  }
}
