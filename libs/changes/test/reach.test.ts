import { describe, expect, test } from 'vitest';
import { LIBRARY, type TestRepo } from '#core/testing';
import { diffOf } from './git-repo.js';
import { library } from './library.js';
import { modelled, STAGED, using, VISITS_MODEL, withoutColumn } from './modelled.js';

const NOBODY = { products: [], models: [], columns: [], downstream: [] };

function reached(before: TestRepo, after: TestRepo) {
  const [{ reach }] = diffOf(before, after).changes;
  expect(reach.roles).toEqual(['dp_agg_usage', 'front_desk', 'librarians']);
  return {
    products: reach.products.map(({ product }) => product),
    models: reach.dbtModels.map(({ model }) => model),
    columns: reach.columns,
    downstream: reach.downstream.map(({ product }) => product),
  };
}

const removing = (column: string, repo: () => TestRepo) => reached(repo(), withoutColumn(repo(), column));

describe('a reader whose SQL is understood', () => {
  test('is not reached by a column that only a star passes on', () => {
    expect(removing('state', modelled)).toEqual(NOBODY);
  });

  test('is followed to the end of the chain', () => {
    expect(removing('loan_id', modelled)).toEqual({
      products: ['agg_usage'],
      models: ['staged', 'agg_usage__visits', 'ca_board__peak'],
      columns: ['agg_usage.visits.loans', 'ca_board.peak.most'],
      downstream: ['ca_board'],
    });
  });

  test('is followed through names in mixed case, on a warehouse that ignores case', () => {
    const mixed = () =>
      modelled()
        .append(LIBRARY.root, 'warehouse: duckdb\nrules: { snake-case: off }\n')
        .replace(LIBRARY.loans, 'loan_id', 'Loan_Id')
        .replace(LIBRARY.visits, 'name: loans', 'name: Loans');
    expect(removing('Loan_Id', mixed).downstream).toEqual(['ca_board']);
  });

  test('ends the chain where nobody uses what it makes of the column', () => {
    expect(removing('lent_at', modelled)).toMatchObject({ columns: ['agg_usage.visits.week'], downstream: [] });
  });

  test('passes on a column that chooses rows to the whole table', () => {
    const filtered = () => modelled().append(STAGED, "where state = 'out'\n");
    expect(removing('state', filtered)).toMatchObject({
      columns: ['agg_usage.visits', 'ca_board.peak'],
      downstream: ['ca_board'],
    });
  });

  test('is reached by a new type only in a column that it uses', () => {
    const retyped = (type: string) => reached(modelled(), modelled().replace(LIBRARY.loans, type, 'uuid')).products;
    expect([retyped('integer'), retyped('varchar(10)')]).toEqual([['agg_usage'], []]);
  });

  test('is not reached if it gives up the column in the same change, and is if it takes it up', () => {
    const counting = (repo: TestRepo, column: string) => repo.replace(VISITS_MODEL, 'loan_id', column);
    expect(reached(modelled(), counting(withoutColumn(modelled(), 'loan_id'), '*'))).toEqual(NOBODY);
    expect(reached(modelled(), counting(withoutColumn(modelled(), 'state'), 'state')).products).toEqual(['agg_usage']);
  });

  test('is reached by a removed table of which it only counts the rows', () => {
    const counting = () =>
      modelled().write(VISITS_MODEL, "select current_date as week, count(*) as loans from {{ ref('staged') }}");
    expect(reached(counting(), counting().remove(LIBRARY.loans))).toMatchObject({
      products: ['agg_usage'],
      downstream: ['ca_board'],
    });
  });
});

test.each([
  ['Python', library],
  ['SQL that is not understood', () => modelled().append(STAGED, "where {{ run_query('select true') }}\n")],
])('a reader with %s uses every column, unless its input says which', (_, repo) => {
  expect(removing('state', repo)).toMatchObject({ products: ['agg_usage'], downstream: ['ca_board'] });
  const declared = () => using(repo(), 'loan_id');
  expect(removing('state', declared)).toEqual(NOBODY);
  expect(removing('loan_id', declared)).toMatchObject({ products: ['agg_usage'], downstream: ['ca_board'] });
});

test('`uses` does not hide a column that the SQL names', () => {
  expect(removing('lent_at', () => using(modelled(), 'loan_id')).products).toEqual(['agg_usage']);
});

test('a removed column reaches a model whose Jinja fails before its source()', () => {
  const failing = () => modelled().replace(STAGED, 'select', '{{ nowhere() }} select');
  expect(removing('state', failing).models).toContain('staged');
});
