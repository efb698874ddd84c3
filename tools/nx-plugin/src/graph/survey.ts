import { realpathSync } from 'node:fs';
import path from 'node:path';
import { dbtInputs } from '#integrations';
import { handOver } from '../memory/hand-over.js';
import { openSession } from '../memory/session.js';
import { type Outline, outlineOf } from './outline.js';

/** What the graph needs to know of a repo, in whatever state that is. */
export interface Survey {
  readonly productsDir: string;
  readonly outputDir: string;
  /** The files and folders of the plugins that live in the repo. */
  readonly pluginPaths: readonly string[];
  /** What the aggregate reads beside the root file; `undefined` where that could be anything. */
  readonly aggregatePaths: readonly string[] | undefined;
  /** By folder. A product that cannot be made out has none. */
  readonly outlines: ReadonlyMap<string, Outline | undefined>;
}

const UNREADABLE_REPO: Survey = {
  productsDir: 'data-products',
  outputDir: 'generated',
  pluginPaths: [],
  aggregatePaths: undefined,
  outlines: new Map(),
};

/** The graph always builds: a fault is for `validate` to report. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function isInWorkspace(relative: string): boolean {
  return !path.isAbsolute(relative) && !relative.split('/').some((part) => part === '..' || part === 'node_modules');
}

function surveyOrThrow(rootDir: string): Survey {
  const session = openSession(rootDir);
  const { repo, code } = session;
  const { productsDir, outputDir, plugins } = repo.root;
  const realRoot = realpathSync(rootDir);
  const orDefault = (dir: string, fallback: string): string => (isInWorkspace(dir) ? dir : fallback);
  const ownPaths = (): string[] => [productsDir.value, outputDir.value, ...dbtInputs(repo)].filter(isInWorkspace);
  const survey = {
    productsDir: orDefault(productsDir.value, UNREADABLE_REPO.productsDir),
    outputDir: orDefault(outputDir.value, UNREADABLE_REPO.outputDir),
    pluginPaths: code.pluginPaths
      .map((file) => path.relative(realRoot, file).replaceAll(path.sep, '/'))
      .filter(isInWorkspace),
    aggregatePaths: repo.usable && plugins.value.length === 0 ? attempt(ownPaths) : undefined,
    outlines: new Map(repo.folders.map((folder) => [folder, attempt(() => outlineOf(repo, folder))])),
  };
  session.save();
  handOver(session);
  return survey;
}

export function surveyRepo(rootDir: string): Survey {
  return attempt(() => surveyOrThrow(rootDir)) ?? UNREADABLE_REPO;
}
