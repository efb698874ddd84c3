import { isError, type Problem, type Repo, validateAggregate } from '#core';
import { takeOver } from '../memory/hand-over.js';
import { openSession, type Session } from '../memory/session.js';
import type { Stamps } from '../memory/stamps.js';
import type { CachedWork } from '../tasks/work.js';
import { type Findings, saveFindings } from './findings.js';
import { type Fingerprint, fingerprintOf } from './fingerprints.js';

function problemsOfAggregate(repo: Repo): Problem[] | undefined {
  try {
    return validateAggregate(repo);
  } catch {
    // Its task will meet the same fault, and report it.
    return undefined;
  }
}

function fingerprintsOf(session: Session, work: CachedWork): Map<string, Fingerprint> {
  return new Map(session.repo.folders.map((folder) => [folder, fingerprintOf(session, work, folder)]));
}

/** Has the engine work out the findings, and stores them for the tasks of this run and for later runs. */
export function inspect(stamps: Stamps, works: readonly CachedWork[]): Findings {
  const session = takeOver(stamps) ?? openSession(stamps.rootDir, { stamps });
  const { repo, code } = session;
  const knownWorks = repo.usable && code.isLoaded ? works : [];
  const fingerprints = Object.fromEntries(knownWorks.map((work) => [work, fingerprintsOf(session, work)]));
  const problems = problemsOfAggregate(repo);
  // Whether a plugin loads can depend on more than its files, so only a process that loads it can tell.
  const speaksForOthers = code.isLoaded && repo.root.plugins.value.length === 0;
  const findings = {
    folders: repo.folders,
    fingerprints,
    aggregate: { isClear: problems?.length === 0 && speaksForOthers, hasWarnings: problems?.every(isError) === false },
  };
  const grounds = speaksForOthers && session.grounds();
  if (grounds) saveFindings(stamps.rootDir, findings, grounds);
  session.save();
  return findings;
}
