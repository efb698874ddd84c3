import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exampleRepo, PROJECT_ROOT } from '#core/testing';

test('the change that the manual shows gives the message that it shows', () => {
  const page = readFileSync(`${PROJECT_ROOT}docs/lineage.md`, 'utf8');
  const [, before, after] = /```diff\n-(.*)\n\+(.*)\n/.exec(page);
  const repo = exampleRepo().replace(
    'data-products/agg_jaffle_sales/models/agg_jaffle_sales__customer_sales.sql',
    before,
    after,
  );
  const { file, line, message, rule } = repo.problems().find((problem) => problem.rule === 'pii-leak');
  expect(page).toContain(`${file}:${line}: ${message} [${rule}]`);
});
