import { lazy } from '#core';
import { TestRepo } from '#core/testing';
import { lineageOf } from '../../src/index.js';
import { dbtRepo, FILES, parsed } from '../support/repo.js';

export const LOANS = "{{ source('sa_loans', 'loans') }}";
export const MODELS = `${FILES.usageDir}/models`;

function generated(seesPii: boolean) {
  const repo = dbtRepo().write(
    FILES.visits,
    'schema_version: 1\nname: visits\ncolumns:\n  - { name: label, type: text }\n',
  );
  if (seesPii) repo.append(FILES.loansPort, '    - product: agg_usage\n');
  parsed(repo, FILES.model, `select state as label from ${LOANS}`);
  return repo.generate().files;
}

const [seeing, masked] = [lazy(() => generated(true)), lazy(() => generated(false))];

/** The library, in which `agg_usage` may see `loans.phone` and makes the one column `label` with this model. */
export function withModel(sql: string, { seesPii = true, fields = {} } = {}) {
  const repo = new TestRepo(seesPii ? seeing() : masked());
  parsed(repo, FILES.model, sql, [], fields);
  return repo;
}

export function withHelper(repo: TestRepo, name: string, sql: string, fields = {}) {
  parsed(repo, `${MODELS}/${name}.sql`, sql, [], fields);
  return repo;
}

export function withMacro(repo: TestRepo, signature: string, body: string) {
  return repo.write(`macros/${signature.split('(')[0]}.sql`, `{% macro ${signature} %}${body}{% endmacro %}\n`);
}

export const rulesOf = (repo: TestRepo) => repo.problems().map(({ rule }) => rule);

export function relationOf(repo: TestRepo, model = 'agg_usage__visits') {
  return lineageOf(repo.open())
    .relationsOf('agg_usage')
    .find((relation) => relation.model === model);
}
