import { expect, test } from 'vitest';
import { LIBRARY, type TestRepo } from '#core/testing';
import { diffOf, idsOf } from './git-repo.js';
import { modelled, STAGED, VISITS_MODEL } from './modelled.js';

const REACHED = 'pii-reached:agg_usage.visits.tag';
const PRIVATE = `${LIBRARY.usageDir}/inputs/agg_usage_private`;

/** `agg_usage` publishes a column with `pii: false`, made by this expression. */
function tagged(expression: string, { seesPii = true } = {}) {
  return modelled()
    .append(LIBRARY.loansPort, seesPii ? '    - product: agg_usage\n' : '')
    .replace(LIBRARY.visits, 'rules:\n', '  - { name: tag, type: text, pii: false }\nrules:\n')
    .replace(VISITS_MODEL, 'as loans', `as loans, ${expression} as tag`);
}

const changes = (before: TestRepo, after: TestRepo) => idsOf(diffOf(before, after));

test('a model that puts PII into a column with `pii: false` is an access change, though no YAML changes', () => {
  const diff = diffOf(tagged('state'), tagged('md5(phone)'));
  expect(diff).toMatchObject({
    ok: true,
    changes: [
      {
        id: REACHED,
        class: 'access',
        file: LIBRARY.visits,
        message: expect.stringContaining("made from the PII of 'sa_loans.loans.phone'"),
        reach: { roles: ['dp_ca_board', 'planners'] },
      },
    ],
  });
});

test('so is a helper or a macro that does it', () => {
  const helper = "select lent_at, loan_id, phone as state from {{ source('sa_loans', 'loans') }}";
  expect(changes(tagged('state'), tagged('state').write(STAGED, helper))).toEqual([REACHED]);
  const picking = (column: string) =>
    tagged('{{ pick() }}').write('macros/pick.sql', `{% macro pick() %}${column}{% endmacro %}`);
  expect(changes(picking('state'), picking('phone'))).toEqual([REACHED]);
});

test('so is a new mark upstream, a new right to PII, and a new column', () => {
  const marked = tagged('phone || state').replace(LIBRARY.loans, 'varchar(10)\n', 'varchar(10)\n    pii: true\n');
  expect(changes(tagged('phone || state'), marked)).toContain(REACHED);
  expect(changes(tagged('phone', { seesPii: false }), tagged('phone'))).toContain(REACHED);
  expect(changes(modelled(), tagged('phone'))).toContain(REACHED);
});

test('so is SQL that can no longer be read, in a product that sees PII', () => {
  const [change] = diffOf(tagged('state'), tagged('scramble(state)')).changes;
  expect(change).toMatchObject({ id: REACHED, message: expect.stringContaining("the function 'scramble'") });
  expect(changes(tagged('state', { seesPii: false }), tagged('scramble(state)', { seesPii: false }))).toEqual([]);
});

test('so is PII that reaches a private column with `pii: false`, from which it could be published unmarked', () => {
  const staging = (column: string) =>
    tagged('state')
      .replace(LIBRARY.usageProduct, 'inputs:\n', 'inputs:\n  - agg_usage_private\n')
      .write(`${PRIVATE}/port.yaml`, 'schema_version: 1\nsource: the loans\n')
      .write(
        `${PRIVATE}/keys.yaml`,
        'schema_version: 1\nname: keys\ncolumns: [{ name: key, type: text, pii: false }]\n',
      )
      .write(`${LIBRARY.usageDir}/models/agg_usage__keys.sql`, `select ${column} as key from {{ ref('staged') }}`);
  expect(diffOf(staging('state'), staging('phone')).changes).toMatchObject([
    { id: 'pii-reached:agg_usage_private.keys.key', reach: { roles: ['dp_ca_board', 'planners'] } },
  ]);
});

test('a name in mixed case is found on a warehouse that ignores case', () => {
  const mixed = (expression: string) =>
    tagged(expression)
      .append(LIBRARY.root, 'warehouse: duckdb\nrules: { snake-case: off }\n')
      .replace(LIBRARY.visits, 'name: tag', 'name: Tag');
  expect(changes(mixed('state'), mixed('phone'))).toEqual(['pii-reached:agg_usage.visits.Tag']);
});

test('PII that reached the column at the base, or that is only counted, is no change', () => {
  expect(changes(tagged('md5(phone)'), tagged('left(phone, 2)'))).toEqual([]);
  expect(changes(tagged('state'), tagged('count(phone)'))).toEqual([]);
});
