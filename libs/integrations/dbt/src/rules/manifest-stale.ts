import { type Rule, remembered, startOf, type Violation } from '#core';
import { dbtReads, filesIn, readText } from '../folders.js';
import { graphOf, isStale } from '../manifest/graph.js';
import { summaries, summaryOf } from '../summary.js';

const staleModels = remembered('dbt-stale-models', (repo, folder): Violation[] => {
  const graph = graphOf(repo);
  if ('unusable' in graph) return [];
  const models = filesIn(repo.files, summaryOf(repo, folder), 'models').filter((file) => dbtReads(file, 'sql'));
  return models.flatMap((file) => {
    const nodes = graph.byFile.get(file);
    if (nodes?.some(({ code }) => !isStale(code, readText(repo.files, file) ?? ''))) return [];
    const state = nodes ? 'has changed since the manifest was written' : 'is not in the manifest';
    return [
      { at: startOf(file), cause: `this model ${state}, so what it reads now is not checked`, fix: 'run `dbt parse`' },
    ];
  });
});

export const manifestStale: Rule = {
  id: 'dbt-manifest-stale',
  severity: 'warning',
  scope: 'repo',
  failsWhen: 'A model file of a product with dbt tables is not in the manifest, or has changed since it was written.',
  why: 'What the model reads now has not been checked.',
  fix: 'Run `dbt parse`, in CI too, before `dpb validate`.',
  checkRepo: (repo) => summaries(repo).flatMap(({ folder, usesDbt }) => (usesDbt ? staleModels(repo, folder) : [])),
};
