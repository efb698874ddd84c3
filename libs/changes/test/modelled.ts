import { LIBRARY, type TestRepo } from '#core/testing';
import { newDbtRepo } from '../../integrations/dbt/test/support/repo.js';
import { BOARD } from './library.js';

export const STAGED = `${LIBRARY.usageDir}/models/staged.sql`;
export const VISITS_MODEL = `${LIBRARY.usageDir}/models/agg_usage__visits.sql`;

/** `ca_board` reads `agg_usage`, which reads `sa_loans` through a helper that selects every column. Both use dbt. */
export function modelled() {
  return newDbtRepo()
    .write(STAGED, "select * from {{ source('sa_loans', 'loans') }}\n")
    .write(VISITS_MODEL, "select cast(lent_at as date) as week,\n  count(loan_id) as loans\nfrom {{ ref('staged') }}\n")
    .append(LIBRARY.usagePort, '    - product: ca_board\n')
    .write(
      `${BOARD}/dataproduct.yaml`,
      'schema_version: 1\nname: board\nkind: consumer-aligned\nowner: Trustees\nexecutor: dbt\ninputs: [agg_usage]\noutputs: [ca_board]\n',
    )
    .write(`${BOARD}/inputs/agg_usage/port.yaml`, 'schema_version: 1\nfrom: agg_usage\n')
    .write(`${BOARD}/outputs/ca_board/port.yaml`, 'schema_version: 1\n')
    .write(
      `${BOARD}/outputs/ca_board/peak.yaml`,
      'schema_version: 1\nname: peak\ncolumns:\n  - { name: most, type: bigint }\n',
    )
    .write(
      `${BOARD}/models/ca_board__peak.sql`,
      "select max(loans) as most from {{ source('agg_usage', 'visits') }}\n",
    );
}

export function withoutColumn(repo: TestRepo, name: string) {
  const text = repo.read(LIBRARY.loans).replace(new RegExp(` {2}- name: ${name}\\n(?: {4}.*\\n)+`), '');
  return repo.write(LIBRARY.loans, text.replace(`freshness_column: ${name}\n`, ''));
}

export function deprecating(repo: TestRepo, name: string, date: string) {
  return repo.replace(LIBRARY.loans, `  - name: ${name}\n`, `  - name: ${name}\n    deprecated: ${date}\n`);
}

export const using = (repo: TestRepo, columns: string) =>
  repo.append(LIBRARY.usageInput, `uses: { loans: [${columns}] }\n`);
