import { type Problem, problem, remembered, startOf } from '#core';
import { dbtReads, filesIn, readText } from '../folders.js';
import { graphOf, isStale } from '../manifest/graph.js';
import { DBT_RULES } from '../rules.js';
import { summaryOf } from '../summary.js';

export const checkManifestIsCurrent = remembered('dbt-stale-models', (repo, folder): Problem[] => {
  const graph = graphOf(repo);
  if ('unusable' in graph) return [];
  const models = filesIn(repo.files, summaryOf(repo, folder), 'models').filter((file) => dbtReads(file, 'sql'));
  return models.flatMap((file) => {
    const nodes = graph.byFile.get(file);
    if (nodes?.some(({ code }) => !isStale(code, readText(repo.files, file) ?? ''))) return [];
    const state = nodes ? 'has changed since the manifest was written' : 'is not in the manifest';
    const message = `this model ${state}, so what it reads now is not checked; run \`dbt parse\``;
    return [problem(DBT_RULES.manifestStale, startOf(file), message)];
  });
});
