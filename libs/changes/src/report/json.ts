import { memoizeWeakly, type Report, reportOf } from '#core';
import type { Change, Diff, Reach, ReachedProduct } from '../model.js';
import { diffProblems } from './text.js';

/** What `dpb diff --json` prints: the report of `dpb validate`, with the base and every change. */
export interface DiffReport extends Report {
  readonly base: Diff['base'];
  readonly changes: readonly object[];
}

function productOf({ product, owner, technicalOwner }: ReachedProduct): object {
  return { product, owner: owner ?? null, technical_owner: technicalOwner ?? null };
}

const reachOf = memoizeWeakly(({ products, roles, downstream, dbtModels }: Reach) => ({
  products: products.map(productOf),
  roles,
  downstream: downstream.map(({ product }) => product),
  dbt_models: dbtModels.map(({ product, model, file, line }) => ({ product, model, file, line })),
}));

function changeOf(change: Change): object {
  const { id, kind, file, line, column, message, notes, accepted = null, reach } = change;
  return { id, class: change.class, rule: kind, file, line, column, message, notes, accepted, reach: reachOf(reach) };
}

export function diffReport(diff: Diff): DiffReport {
  return {
    ...reportOf(diffProblems(diff), diff.productsChecked),
    base: diff.base,
    changes: diff.changes.map(changeOf),
  };
}
