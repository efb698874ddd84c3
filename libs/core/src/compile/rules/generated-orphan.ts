import type { Rule } from '../../model/plugin/rule.js';
import { startOf } from '../../syntax/problems/problem.js';
import { orphanedPipelines } from '../generate/pipelines.js';

export const generatedOrphan: Rule = {
  id: 'generated-orphan',
  severity: 'error',
  scope: 'repo',
  failsWhen: 'A file has the generated header, but nothing produces it any more.',
  why: 'dbt or the orchestrator would go on running it.',
  fix: 'Delete it. `dpb generate` does so under `models/` and `tests/`, and with `--prune` in the output folder.',
  *checkRepo(repo) {
    const { outputDir, environment, environments } = repo.root;
    const own = { name: environment, outputDir };
    for (const { name, outputDir } of environment === undefined ? [own, ...environments] : [own]) {
      const fix = `delete it, or run \`dpb generate --prune${name === undefined ? '' : ` --env ${name}`}\``;
      for (const { file, source } of orphanedPipelines(repo, outputDir.value)) {
        yield { at: startOf(file), cause: `generated from ${source}, which is gone`, fix, allowsGenerate: true };
      }
    }
  },
};
