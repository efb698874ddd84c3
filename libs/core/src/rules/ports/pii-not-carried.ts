import { readsOf } from '../../graph/reads.js';
import type { Rule } from '../../model/plugin/rule.js';
import type { Product } from '../../model/product.js';
import type { Repo } from '../../model/repo.js';
import type { Site } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';

/** The PII columns whose values the product gets, by name. */
function piiSeenBy(repo: Repo, product: Product): Map<string, { table: string; at: Site }> {
  const origins = new Map<string, { table: string; at: Site }>();
  for (const { from, port } of readsOf(repo, product.folder)) {
    const tables = port?.seesPii ? repo.portReadBy(product, from)?.port.tables : undefined;
    for (const table of tables ?? []) {
      for (const { name, pii, at } of table.columns) {
        if (pii && !origins.has(name)) origins.set(name, { table: `${from}.${table.name}`, at });
      }
    }
  }
  return origins;
}

export const piiNotCarried: Rule = {
  id: 'pii-not-carried',
  severity: 'warning',
  scope: 'repo',
  failsWhen:
    'A PII reader publishes a column that is named like a PII column of the port that it reads, and has no `pii` key. Where the SQL that makes the column is understood, `pii-leak` decides instead.',
  why: 'It may be handing personal data on, unmasked.',
  fix: 'Add `pii: true`, or `pii: false` to state that it holds none.',
  *checkProduct({ product, repo, registry }) {
    const origins = piiSeenBy(repo, product);
    if (origins.size === 0) return;
    const traced = new Set([...registry.executors.values()].flatMap((one) => one.tracedColumns?.(repo, product) ?? []));
    const untraced = product.outputs
      .flatMap(({ tables }) => tables)
      .flatMap((table) => table.columns.filter(({ name }) => !traced.has(`${table.name}.${name}`)));
    for (const { name, pii, at } of untraced) {
      const origin = origins.get(name);
      if (pii !== undefined || origin === undefined) continue;
      yield {
        at: at.child('name'),
        cause: `the column ${quoted(name)} is PII in ${origin.table}, whose values this product sees`,
        fix: 'add `pii: true`, or `pii: false` if it holds none',
        related: [{ at: origin.at.child('pii'), message: 'marked as PII here' }],
      };
    }
  },
};
