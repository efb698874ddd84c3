import { orphanedPipelines } from '../../compile/generate/pipelines.js';
import type { Repo } from '../../model/repo.js';
import { RULES } from '../../rules/index.js';
import { allowingGenerate, type Problem, problem, startOf } from '../../syntax/problems/problem.js';

export function checkOrphanedPipelines(repo: Repo): Problem[] {
  return orphanedPipelines(repo, repo.root.outputDir.value).map(({ file, source }) => {
    const message = `generated from ${source}, which is gone; delete it, or run \`dpb generate --prune\``;
    return allowingGenerate(problem(RULES.generatedOrphan, startOf(file), message));
  });
}
