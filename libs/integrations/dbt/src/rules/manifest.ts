import { allowingGenerate, FORMAT_RULES, type Problem, problem, type Repo, type Rule, startOf } from '#core';
import { hasFolder } from '../folders.js';
import { manifestFile } from '../manifest/graph.js';
import { manifestFacts } from '../manifest/reads.js';
import { hasDbtTables } from '../models.js';
import { summaries } from '../summary.js';

function unusableManifest(repo: Repo, folder: string): Problem[] {
  const facts = manifestFacts(repo, folder);
  if ('nodes' in facts) return [];
  const [rule, fix] = facts.isPastLimit
    ? [FORMAT_RULES.fileLimit, 'remove the packages and models that are not used, then run `dbt parse`']
    : [manifest, `run \`dbt parse\`, or set dbt.manifest in ${repo.root.file} to the file that it writes`];
  const cause = `the dbt manifest ${facts.unusable}, so what the models read cannot be checked`;
  return [allowingGenerate(problem(rule, startOf(manifestFile(repo)), cause, fix))];
}

export const manifest: Rule = {
  id: 'dbt-manifest',
  severity: 'error',
  scope: 'both',
  failsWhen: 'There are dbt tables, and the manifest is missing or is not a dbt manifest.',
  why: 'Only the manifest tells what each model reads, so the boundaries between products cannot be checked.',
  fix: 'Run `dbt parse`, or set `dbt.manifest` to where it writes.',
  checkProduct: (context) =>
    hasDbtTables(context.product) && hasFolder(context, 'models')
      ? unusableManifest(context.repo, context.product.folder)
      : [],
  checkRepo: (repo) =>
    summaries(repo).flatMap(({ folder, usesDbt, dbtFolders }) =>
      usesDbt && !dbtFolders.includes('models') ? unusableManifest(repo, folder) : [],
    ),
};
