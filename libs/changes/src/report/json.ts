import { memoizeWeakly, type Report, reportOf } from '#core';
import type { Change, DbtModel, Diff, Reach, ReachedProduct } from '../model.js';
import { diffProblems } from './text.js';

interface ReportedProduct {
  readonly product: string;
  readonly owner: string | null;
  readonly technical_owner: string | null;
}

interface ReportedChange extends Pick<Change, 'id' | 'class' | 'file' | 'line' | 'column' | 'message' | 'notes'> {
  readonly rule: string;
  readonly accepted: string | null;
  readonly reach: {
    readonly products: readonly ReportedProduct[];
    readonly roles: readonly string[];
    readonly downstream: readonly string[];
    readonly dbt_models: readonly Omit<DbtModel, 'isDirect'>[];
    readonly columns: readonly string[];
  };
}

/** What `dpb diff --json` prints: the report of `dpb validate`, with the base and every change. */
export interface DiffReport extends Report {
  readonly base: Diff['base'];
  readonly changes: readonly ReportedChange[];
}

function productOf({ product, owner, technicalOwner }: ReachedProduct): ReportedProduct {
  return { product, owner: owner ?? null, technical_owner: technicalOwner ?? null };
}

const reachOf = memoizeWeakly(({ products, roles, downstream, dbtModels, columns }: Reach) => ({
  products: products.map(productOf),
  roles,
  downstream: downstream.map(({ product }) => product),
  dbt_models: dbtModels.map(({ product, model, file, line }) => ({ product, model, file, line })),
  columns,
}));

function changeOf(change: Change): ReportedChange {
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
