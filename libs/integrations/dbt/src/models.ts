import {
  enforcesSnakeCase,
  isNamed,
  isSnakeCase,
  type NamedProduct,
  type Product,
  type ProductContext,
  placeholdersOf,
  type Repo,
  type RootSettings,
  renderName,
  type Table,
} from '#core';

export const EXECUTOR = 'dbt';

/** A table that dbt builds, with the name of its model. */
export interface Model {
  readonly name: string;
  readonly table: Table;
  /** Set where the table's name breaks a rule of its own. The model's name will change with it. */
  readonly isToBeRenamed: boolean;
}

/** For a folder that is known to be a product's. */
export function productIn(repo: Repo, folder: string): Product {
  const product = repo.product(folder);
  if (product === undefined) throw new Error(`${folder} is no product`);
  return product;
}

export function isDbtTable({ settings: { executor } }: Table): boolean {
  return executor.known && executor.value === EXECUTOR;
}

export function hasDbtTables(product: Product): boolean {
  return product.tables.some(isDbtTable);
}

/** False where an unreadable file or a mistyped executor may hide a dbt table. */
export function executorsKnown({ product, registry }: ProductContext): boolean {
  return (
    product.readable &&
    product.tablesKnown &&
    product.tables.every(({ settings: { executor } }) => executor.known && registry.executors.has(executor.value))
  );
}

/** Whether the product has dbt tables; `undefined` where that cannot be told. */
export function usesDbt(context: ProductContext): boolean | undefined {
  if (hasDbtTables(context.product)) return true;
  return executorsKnown(context) ? false : undefined;
}

/** While the name and the folder disagree, either may be the mistake, so nothing is derived from them. */
export function hasSettledName(product: Product): product is NamedProduct {
  return isNamed(product) && product.names.derived === product.folder;
}

export function dbtModelName(root: RootSettings, product: NamedProduct, table: string): string {
  return renderName(root.conventions.names.dbt_model.value, { ...placeholdersOf(product, root), table });
}

export function modelsOf({ product, root }: ProductContext): Model[] {
  if (!hasSettledName(product)) return [];
  const isToBeRenamed = ({ name }: Table): boolean =>
    enforcesSnakeCase(root) ? !isSnakeCase(name) : !/^\w+$/.test(name);
  return product.tables.filter(isDbtTable).map((table) => ({
    name: table.build.model ?? dbtModelName(root, product, table.name),
    table,
    isToBeRenamed: isToBeRenamed(table),
  }));
}

export function hasValidName(model: Model): boolean {
  return !model.isToBeRenamed && /^\w+$/.test(model.name);
}
