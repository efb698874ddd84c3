import { TestRepo } from './test-repo.js';

/** The files of `libraryRepo()`. */
export const LIBRARY = {
  root: 'datapatchbay.yaml',
  loansDir: 'data-products/sa_loans',
  loansProduct: 'data-products/sa_loans/dataproduct.yaml',
  loansSource: 'data-products/sa_loans/inputs/sa_loans_private/port.yaml',
  scans: 'data-products/sa_loans/inputs/sa_loans_private/scans.yaml',
  loansPort: 'data-products/sa_loans/outputs/sa_loans/port.yaml',
  loans: 'data-products/sa_loans/outputs/sa_loans/loans.yaml',
  usageDir: 'data-products/agg_usage',
  usageProduct: 'data-products/agg_usage/dataproduct.yaml',
  usageInput: 'data-products/agg_usage/inputs/sa_loans/port.yaml',
  usagePort: 'data-products/agg_usage/outputs/agg_usage/port.yaml',
  visits: 'data-products/agg_usage/outputs/agg_usage/visits.yaml',
};

const CODE = 'def build():\n    pass\n';

/** A small valid repo: `sa_loans` has a source and a PII column, and `agg_usage` reads it. */
export function libraryRepo() {
  return new TestRepo({
    [LIBRARY.root]: 'schema_version: 1\n',
    [LIBRARY.loansProduct]: `schema_version: 1
name: loans
kind: source-aligned
owner: Lending desk
domain: lending
inputs:
  - sa_loans_private
outputs:
  - sa_loans
`,
    [LIBRARY.loansSource]: 'schema_version: 1\nsource: card scanners\nschedule: "30 2 * * *"\n',
    [LIBRARY.scans]: `schema_version: 1
name: scans
columns:
  - { name: barcode, type: text }
build:
  entrypoint: src/load.py:build
`,
    [LIBRARY.loansPort]: `schema_version: 1
freshness: 1d
access:
  readers:
    - librarians
    - product: agg_usage
  pii_readers:
    - front_desk
`,
    [LIBRARY.loans]: `schema_version: 1
name: loans
columns:
  - name: loan_id
    type: integer
    rules:
      - not_null
      - unique
  - name: phone
    type: text
    pii: true
  - name: state
    type: varchar(10)
    rules:
      - { rule: accepted_values, values: [out, back] }
  - name: lent_at
    type: timestamp
freshness_column: lent_at
rules:
  - { rule: row_count, min: 1 }
build:
  entrypoint: src/load.py:build
  needs:
    - scans
`,
    [`${LIBRARY.loansDir}/src/load.py`]: CODE,
    [LIBRARY.usageProduct]: `schema_version: 1
name: usage
kind: aggregate
owner: Planning team
domain: planning
inputs:
  - sa_loans
outputs:
  - agg_usage
`,
    [LIBRARY.usageInput]: 'schema_version: 1\nfrom: sa_loans\n',
    [LIBRARY.usagePort]: 'schema_version: 1\nkind: table\nfreshness: 2d\naccess:\n  readers:\n    - planners\n',
    [LIBRARY.visits]: `schema_version: 1
name: visits
columns:
  - name: week
    type: date
  - name: loans
    type: bigint
rules:
  - rule: primary_key
    columns:
      - week
build:
  entrypoint: src/count.py:build
`,
    [`${LIBRARY.usageDir}/src/count.py`]: CODE,
  });
}
