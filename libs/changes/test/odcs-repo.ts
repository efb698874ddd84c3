import { LIBRARY } from '#core/testing';
import { library } from './library.js';

/** The library, with a table that has every kind of rule and of type. */
export function richLibrary() {
  return library()
    .append(LIBRARY.loansProduct, 'technical_owner: "no"\ndescription: "Loans: {{ all }} of #them"\n')
    .replace(LIBRARY.loansPort, '1d', '1500m')
    .write(
      `${LIBRARY.loansDir}/outputs/sa_loans/items.yaml`,
      `schema_version: 1
name: items
deprecated: 2031-01-01
columns:
  - { name: shelf, type: char(4), rules: [{ rule: unique, severity: warning }, { rule: not_null, severity: none }] }
  - { name: item_id, type: INT8 }
  - name: code
    type: text
    rules: [{ rule: accepted_values, values: ["on", 01067, 12345678901234567891, 1.10, true], severity: warning }]
  - { name: price, type: "numeric(6, 2)", deprecated: 2030-01-01 }
  - { name: tags, type: "varchar(8)[]" }
  - { name: seen_at, type: timestamp(3) with time zone }
  - { name: opens, type: time }
  - { name: lost, type: bool }
  - { name: loan_period, type: interval }
rules:
  - { rule: primary_key, columns: [item_id, shelf] }
  - { rule: row_count, min: 5, max: 5, severity: warning }
  - { rule: sql, sql: select * from sa_loans_private.items where price < 0 }
  - { rule: sql, sql: select 1, severity: none }
build:
  entrypoint: src/load.py:build
`,
    );
}
