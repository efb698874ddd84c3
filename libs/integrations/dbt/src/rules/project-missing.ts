import { type Rule, startOf } from '#core';
import { PROJECT_FILE, projectOf } from '../project/project.js';
import { anyUsesDbt } from '../summary.js';

export const projectMissing: Rule = {
  id: 'dbt-project-missing',
  severity: 'error',
  scope: 'repo',
  failsWhen: "There are dbt tables and no `dbt_project.yml` at the repo's root.",
  why: "The products' models are folders of that one project.",
  fix: 'Create the file with a `name` and a `profile`, then run `dpb generate`.',
  *checkRepo(repo) {
    // Without dbt tables, the project is none of dpb's business.
    if (!anyUsesDbt(repo)) return;
    const project = projectOf(repo);
    if (project.state === 'unreadable') yield project.problem;
    else if (project.state !== 'read') {
      yield {
        at: startOf(PROJECT_FILE),
        cause: `there are dbt tables, but no ${PROJECT_FILE} at the repo's root`,
        fix: "create it with a 'name' and a 'profile', then run `dpb generate`",
      };
    }
  },
};
