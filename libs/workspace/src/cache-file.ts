import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type DependencyGraph, decodeGraph, digest, encodeGraph, lazy, stageFile, sweepStagedFiles } from '#core';
import { mayBeTracked } from './checkout.js';
import { installationOf } from './code.js';

/** What a user can say about the cache. */
export interface CacheChoice {
  /** False for none. */
  readonly cache?: boolean | undefined;
  /** Absolute, or relative to the working directory. */
  readonly cacheDir?: string | undefined;
}

/** A relative `DPB_CACHE_DIR` starts at the repo's root, so that it means one folder wherever a command runs. */
export function cacheDirOf(rootDir: string, { cache, cacheDir }: CacheChoice = {}): string | undefined {
  if (cache === false) return undefined;
  return cacheDir ? path.resolve(cacheDir) : path.resolve(rootDir, process.env.DPB_CACHE_DIR || '.dpb/cache');
}

/** Writing the cache takes about as long as reading a tenth of its size from small files. */
const WORTH_SAVING = 0.1;
/** Computing a value again takes about as long as reading this many bytes from small files. */
const BYTES_PER_VALUE = 20_000;

/** Losing the cache costs time and nothing else, so no fault with it is the user's concern. */
function quietly<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

/** One file that is replaced whole, so that a command which runs beside another, or is killed, leaves a sound cache. */
export class CacheFile {
  private readonly file: string;
  private readonly identity: string;
  private valuesSaved = 0;
  /** A cache that came with a commit could vouch for anything. */
  private readonly isTracked = lazy(() =>
    mayBeTracked(path.join(realpathSync.native(this.dir), path.basename(this.file))),
  );

  constructor(
    rootDir: string,
    private readonly dir: string,
    environment: string | undefined,
  ) {
    this.file = path.join(dir, environment === undefined ? 'results.dpb' : `results-${digest(environment)}.dpb`);
    this.identity = installationOf(rootDir);
  }

  load(): DependencyGraph | undefined {
    return quietly(() =>
      existsSync(this.file) && !this.isTracked() ? decodeGraph(readFileSync(this.file), this.identity) : undefined,
    );
  }

  save(graph: DependencyGraph): void {
    const spared = (graph.valuesComputed - this.valuesSaved) * BYTES_PER_VALUE + graph.resignedBytes;
    if (spared <= graph.stored.texts.length * WORTH_SAVING) return;
    quietly(() => {
      if (existsSync(this.file) && this.isTracked()) return;
      mkdirSync(this.dir, { recursive: true });
      // A folder that already holds other files is the user's, and so is the choice to ignore it.
      if (readdirSync(this.dir).every((name) => name.endsWith('.dpb'))) this.ignoreInGit();
      sweepStagedFiles(this.dir);
      stageFile(this.file, encodeGraph(graph, this.identity), false).commit();
      this.valuesSaved = graph.valuesComputed;
      graph.resignedBytes = 0;
    });
  }

  private ignoreInGit(): void {
    writeFileSync(path.join(this.dir, '.gitignore'), '/.gitignore\n/*.dpb\n/.dpb-*.tmp\n');
  }
}
