import {
  asGenerated,
  generatedFrom,
  generationBlockers,
  messageOf,
  outsideFacts,
  pipelineFiles,
  pipelinePath,
  type Repo,
  remembered,
  validateProduct,
} from '#core';
import { digestOfJson } from '../digest.js';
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

const ofPipeline = remembered('nx-pipeline', (repo, folder): Fingerprint => {
  const blockers = generationBlockers(repo, [folder]);
  const reusable = blockers.length === 0;
  return { value: digestOfJson(reusable ? pipelineFiles(repo, [folder]) : blockers), reusable };
});

/** A cache hit replaces whatever is at the output path. It may only where the writer would do just the same. */
const isReplaceable = remembered('nx-replaceable', (repo, folder): boolean => {
  const file = pipelinePath(repo.root.outputDir.value, folder);
  const isDirect = (target: string): boolean => (repo.files.resolve(target) ?? target) === target;
  if (!file.split('/').every((_, index, parts) => isDirect(parts.slice(0, index + 1).join('/')))) return false;
  const content = repo.files.read(file);
  if (!Buffer.isBuffer(content)) return repo.files.resolve(file) === undefined;
  return generatedFrom(content) !== undefined && asGenerated(content) === content.toString('utf8');
});

function ofOutcome(repo: Repo, work: CachedWork, folder: string): Fingerprint {
  if (work === 'validate') return ofValidate(repo, folder);
  const { value, reusable } = ofPipeline(repo, folder);
  return { value, reusable: reusable && isReplaceable(repo, folder) };
}

export function fingerprintOf({ repo, code }: Session, work: CachedWork, folder: string): Fingerprint {
  try {
    const { value, reusable } = ofOutcome(repo, work, folder);
    return { value: digestOfJson([code.digest, value]), reusable };
  } catch (cause) {
    // The task will meet the same fault, and report it.
    return { value: digestOfJson(messageOf(cause)), reusable: false };
  }
}
