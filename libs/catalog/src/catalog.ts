import { type Problem, type Repo, splitAtProduct, validateRepo } from '#core';
import { allRelations, type Lineage, type Relation } from '#lineage';
import type { Catalog, CatalogProblem, CatalogRelation, CatalogStatus } from './format.js';
import { productEntry } from './products.js';

function problemEntry(repo: Repo, { severity, rule, file, line, message }: Problem): CatalogProblem {
  const { folder = '' } = splitAtProduct(repo.root.productsDir.value, file) ?? {};
  return { severity, rule, file, line, message, product: repo.product(folder)?.folder };
}

/** A port's view only repeats its table, so it becomes a second name of that table. */
function relationEntries(relations: readonly Relation[]): CatalogRelation[] {
  const views = new Map(relations.filter(({ kind }) => kind === 'port').map(({ name, reads }) => [reads[0], name]));
  return relations.flatMap(({ name, kind, product, file, resolved, reason, reads, filters, columns }) =>
    kind === 'port'
      ? []
      : {
          name,
          published_as: views.get(name),
          kind,
          product: product ?? undefined,
          file,
          resolved,
          reason: reason ?? undefined,
          reads,
          filters,
          columns: columns.map((column) => ({
            name: column.name,
            from: column.from,
            pii: column.pii,
            unknown: column.unknown === undefined ? undefined : true,
          })),
        },
  );
}

/** All that is known of a repo, with its problems. What an error hides is marked as incomplete. */
export function catalogOf(repo: Repo, lineage: Lineage, status?: CatalogStatus): Catalog {
  const warehouse = repo.root.warehouse.value;
  return {
    catalog_version: 1,
    warehouse,
    has_roles: repo.registry.warehouses.get(warehouse)?.hasRoles !== false,
    products: repo.products.map((product) => productEntry(repo, product)),
    problems: validateRepo(repo).map((found) => problemEntry(repo, found)),
    status,
    relations: repo.usable ? relationEntries(allRelations(lineage)) : [],
  };
}
