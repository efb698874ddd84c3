import { orphanedPipelines } from '../../generate/pipelines.js';
import type { Repo } from '../../model/repo.js';
import { allowingGenerate, type Problem, problem, startOf } from '../../problems/problem.js';
import { RULES } from '../../rules/index.js';

export function checkOrphanedPipelines(repo: Repo): Problem[] {
  return orphanedPipelines(repo, repo.root.outputDir.value).map(({ file, source }) => {
    const message = `generated from ${source}, which is gone; delete it, or run \`dpb generate --prune\``;
    return allowingGenerate(problem(RULES.generatedOrphan, startOf(file), message));
  });
}
