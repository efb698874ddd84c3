import { LIBRARY, libraryRepo, type TestRepo } from '#core/testing';

export const BOARD = 'data-products/ca_board';
export const PHONE = '  - name: phone\n    type: text\n    pii: true\n';
const STATE =
  '  - name: state\n    type: varchar(10)\n    rules:\n      - { rule: accepted_values, values: [out, back] }\n';

/** The library with a third product: `ca_board` reads `agg_usage`, which reads `sa_loans`. */
export function library() {
  return libraryRepo()
    .append(LIBRARY.usagePort, '    - product: ca_board\n')
    .write(
      `${BOARD}/dataproduct.yaml`,
      'schema_version: 1\nname: board\nkind: consumer-aligned\nowner: Trustees\ninputs: [agg_usage]\n',
    )
    .write(`${BOARD}/inputs/agg_usage/port.yaml`, 'schema_version: 1\nfrom: agg_usage\n');
}

export function table(name: string, ...columns: string[]) {
  const items = columns.map((column) => `  - { ${column} }\n`).join('');
  return `schema_version: 1\nname: ${name}\ncolumns:\n${items}build:\n  entrypoint: src/load.py:build\n`;
}

export const EXTRA = `${LIBRARY.loansDir}/outputs/sa_loans_extra`;

export function addPort(repo: TestRepo) {
  return repo
    .append(LIBRARY.loansProduct, '  - sa_loans_extra\n')
    .write(`${EXTRA}/port.yaml`, 'schema_version: 1\naccess:\n  readers: [auditors]\n')
    .write(`${EXTRA}/fines.yaml`, table('fines', 'name: amount, type: integer'));
}

export const withoutState = (repo = library()) => repo.replace(LIBRARY.loans, STATE, '');
