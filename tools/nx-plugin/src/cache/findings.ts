import { deserialize, serialize } from 'node:v8';
import { splitAtProduct } from '#core';
import { installationOf, ownCode, withPlugins } from '../memory/code.js';
import { type Evidence, stillHolds } from '../memory/evidence.js';
import type { Stamps } from '../memory/stamps.js';
import { readState, saveState } from '../state.js';
import type { CachedWork } from '../tasks/work.js';
import type { Fingerprint } from './fingerprints.js';

/** What the tasks of a run would come to. */
export interface Findings {
  readonly folders: readonly string[];
  /** By folder, for each kind of work that was asked about. */
  readonly fingerprints: Readonly<Partial<Record<CachedWork, ReadonlyMap<string, Fingerprint>>>>;
  readonly aggregate: { readonly isClear: boolean; readonly hasWarnings: boolean };
}

/** What findings rest on. */
export interface Grounds {
  readonly installation: string;
  /** The root file's `plugins`, whose code is part of the installation. */
  readonly plugins: readonly string[];
  readonly productsDir: string;
  readonly evidence: Evidence;
}

const FILE = 'findings';

export function saveFindings(rootDir: string, findings: Findings, grounds: Grounds): void {
  saveState(rootDir, FILE, serialize([findings, grounds]));
}

export interface Interest {
  readonly works: readonly CachedWork[];
  /** If given, a change inside any other product is passed over. */
  readonly folders?: ReadonlySet<string>;
}

function concerns({ folders }: Interest, productsDir: string, path: string): boolean {
  const folder = folders && splitAtProduct(productsDir, `${path}/`)?.folder;
  return folder === undefined || folders?.has(folder) === true;
}

/** Those of an earlier look, if they cover the interest and nothing that they rest on has changed. */
export function standingFindings(rootDir: string, interest: Interest, stamps: Stamps): Findings | undefined {
  try {
    const [findings, grounds]: [Findings, Grounds] = deserialize(readState(rootDir, FILE));
    if (!interest.works.every((work) => work in findings.fingerprints)) return undefined;
    const code = withPlugins(ownCode(), rootDir, grounds.plugins);
    if (!code.isLoaded || installationOf(code, rootDir) !== grounds.installation) return undefined;
    const matters = (path: string): boolean => concerns(interest, grounds.productsDir, path);
    return stillHolds(grounds.evidence, rootDir, stamps, matters) ? findings : undefined;
  } catch {
    // There are none yet, or they are damaged.
    return undefined;
  }
}
