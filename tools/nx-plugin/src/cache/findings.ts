import { deserialize, serialize } from 'node:v8';
import { type Grounds, stillHold } from '../memory/grounds.js';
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

const FILE = 'findings';

export function saveFindings(rootDir: string, findings: Findings, grounds: Grounds): void {
  saveState(rootDir, FILE, serialize([findings, grounds]));
}

interface Interest {
  readonly works: readonly CachedWork[];
  /** If given, a change inside any other product is passed over. */
  readonly folders?: ReadonlySet<string>;
}

/** Those of an earlier look, if they cover the interest and nothing that they rest on has changed. */
export function standingFindings(stamps: Stamps, { works, folders }: Interest): Findings | undefined {
  try {
    const [findings, grounds]: [Findings, Grounds] = deserialize(readState(stamps.rootDir, FILE));
    const coversWorks = works.every((work) => work in findings.fingerprints);
    const others = folders && new Set(findings.folders.filter((folder) => !folders.has(folder)));
    return coversWorks && stillHold(grounds, stamps, others) ? findings : undefined;
  } catch {
    // There are none yet, or they are damaged.
    return undefined;
  }
}
