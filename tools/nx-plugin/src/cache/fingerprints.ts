import { statSync } from 'node:fs';
import path from 'node:path';
import {
  asGenerated,
  generatedFrom,
  generationBlockers,
  messageOf,
  outsideFacts,
  pipelineFiles,
  pipelinePath,
  remembered,
  validateProduct,
} from '#core';
import { digest, digestOfJson } from '../digest.js';
import type { Session } from '../memory/session.js';
import type { CachedWork } from '../tasks/work.js';

/**
 * What a cached task would come to if it ran now. Since it is taken from the outcome, it covers whatever a rule reads,
 * tracked by git or not, and nothing else.
 */
export interface Fingerprint {
  readonly value: string;
  /** False where no result may be taken from the cache, such as for a task that would fail. */
  readonly reusable: boolean;
}

const ofValidate = remembered('nx-validate', (repo, folder): Fingerprint => {
  const product = repo.product(folder);
  const problems = validateProduct(repo, folder);
  return { value: digestOfJson([problems, product && outsideFacts(repo, product)]), reusable: problems.length === 0 };
});

interface Content {
  readonly size: number;
  readonly digest: string;
}

function contentOf(bytes: Buffer): Content {
  return { size: bytes.length, digest: digest(bytes) };
}

const wantedPipeline = remembered('nx-pipeline', (repo, folder): Content | undefined => {
  const [pipeline] = generationBlockers(repo, [folder]).length === 0 ? pipelineFiles(repo, [folder]) : [];
  return pipeline && contentOf(Buffer.from(pipeline.text));
});

/** A cache hit replaces whatever is at the output path. It may only where the writer would do just the same. */
const presentPipeline = remembered('nx-output', (repo, folder): Content | 'absent' | 'not replaceable' => {
  const file = pipelinePath(repo.root.outputDir.value, folder);
  const isDirect = (target: string): boolean => (repo.files.resolve(target) ?? target) === target;
  if (!file.split('/').every((_, index, parts) => isDirect(parts.slice(0, index + 1).join('/'))))
    return 'not replaceable';
  const bytes = repo.files.read(file);
  if (!Buffer.isBuffer(bytes)) return repo.files.resolve(file) === undefined ? 'absent' : 'not replaceable';
  const isAsWritten = generatedFrom(bytes) !== undefined && asGenerated(bytes) === bytes.toString('utf8');
  return isAsWritten ? contentOf(bytes) : 'not replaceable';
});

/** More than lies between writing a file and renaming it. */
const BACKDATED_MS = 20;

/** On a hit, the daemon leaves an output alone that has the size and mtime which it knows. */
function mayFoolDaemon(file: string, present: Content, wanted: Content): boolean {
  if (present.size !== wanted.size || present.digest === wanted.digest) return false;
  const { ctimeMs, mtimeMs } = statSync(file);
  return Math.abs(ctimeMs - mtimeMs) > BACKDATED_MS;
}

function ofGenerate({ repo, rootDir }: Session, folder: string): Fingerprint {
  const wanted = wantedPipeline(repo, folder);
  if (wanted === undefined) return { value: 'blocked', reusable: false };
  const present = presentPipeline(repo, folder);
  const file = path.join(rootDir, pipelinePath(repo.root.outputDir.value, folder));
  const reusable = typeof present === 'string' ? present === 'absent' : !mayFoolDaemon(file, present, wanted);
  return { value: wanted.digest, reusable };
}

export function fingerprintOf(session: Session, work: CachedWork, folder: string): Fingerprint {
  try {
    const { value, reusable } = work === 'validate' ? ofValidate(session.repo, folder) : ofGenerate(session, folder);
    return { value: digestOfJson([session.code.digest, value]), reusable };
  } catch (cause) {
    // The task will meet the same fault, and report it.
    return { value: digestOfJson(messageOf(cause)), reusable: false };
  }
}
