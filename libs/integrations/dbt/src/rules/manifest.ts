import { allowingGenerate, FORMAT_RULES, type Problem, problem, type Repo, type Rule, startOf } from '#core';
import { hasFolder } from '../folders.js';
import { manifestFault, manifestFile } from '../manifest/graph.js';
import { hasDbtTables } from '../models.js';
import { summaries } from '../summary.js';

function unusableManifest(repo: Repo): Problem[] {
  const fault = manifestFault(repo);
  if (fault === null) return [];
  const [rule, fix] = fault.isPastLimit
    ? [FORMAT_RULES.fileLimit, 'remove the packages and models that are not used, then run `dbt parse`']
    : [manifest, `run \`dbt parse\`, or set dbt.manifest in ${repo.root.file} to the file that it writes`];
  const cause = `the dbt manifest ${fault.unusable}, so what the models read cannot be checked`;
  return [allowingGenerate(problem(rule, startOf(manifestFile(repo)), cause, fix))];
}

export const manifest: Rule = {
  id: 'dbt-manifest',
  severity: 'error',
  scope: 'both',
  failsWhen: 'There are dbt tables, and the manifest is missing or is not a dbt manifest.',
  why: 'Only the manifest has the sources, the settings of each model and the macros of dbt and of packages.',
  fix: 'Run `dbt parse`, or set `dbt.manifest` to where it writes.',
  checkProduct: (context) =>
    hasDbtTables(context.product) && hasFolder(context, 'models') ? unusableManifest(context.repo) : [],
  checkRepo: (repo) =>
    summaries(repo).flatMap(({ usesDbt, dbtFolders }) =>
      usesDbt && !dbtFolders.includes('models') ? unusableManifest(repo) : [],
    ),
};
