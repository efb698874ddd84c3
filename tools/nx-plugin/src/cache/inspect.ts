import { isError, type Repo, validateAggregate } from '#core';
import { openSession, type Session } from '../memory/session.js';
import type { Stamps } from '../memory/stamps.js';
import type { CachedWork } from '../tasks/work.js';
import { type Findings, saveFindings } from './findings.js';
import { type Fingerprint, fingerprintOf } from './fingerprints.js';

function aggregateOf(repo: Repo): Findings['aggregate'] {
  try {
    const problems = validateAggregate(repo);
    return { isClear: problems.length === 0, hasWarnings: !problems.every(isError) };
  } catch {
    // Its task will meet the same fault, and report it.
    return { isClear: false, hasWarnings: false };
  }
}

function fingerprintsOf(session: Session, work: CachedWork): Map<string, Fingerprint> {
  return new Map(session.repo.folders.map((folder) => [folder, fingerprintOf(session, work, folder)]));
}

/** Has the engine work out the findings, and stores them for the tasks of this run and for later runs. */
export function inspect(rootDir: string, works: readonly CachedWork[], stamps: Stamps): Findings {
  const session = openSession(rootDir, { stamps });
  const { repo, code, installation } = session;
  const knownWorks = repo.usable && code.isLoaded ? works : [];
  const fingerprints = Object.fromEntries(knownWorks.map((work) => [work, fingerprintsOf(session, work)]));
  const { isClear, hasWarnings } = aggregateOf(repo);
  const findings = {
    folders: repo.folders,
    fingerprints,
    aggregate: { isClear: isClear && code.isLoaded, hasWarnings },
  };
  const evidence = knownWorks.length > 0 && session.evidence();
  if (evidence) {
    const { plugins, productsDir } = repo.root;
    saveFindings(rootDir, findings, { installation, plugins: plugins.value, productsDir: productsDir.value, evidence });
  }
  session.close();
  return findings;
}
