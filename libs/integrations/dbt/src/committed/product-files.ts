import type { NamedProduct, ProductContext } from '#core';
import { folderOf } from '../folders.js';
import { executorsKnown, hasSettledName, hasValidName, isDbtTable, modelsOf, usesDbt } from '../models.js';
import { renderGroup, renderProperties } from '../render/properties.js';
import { renderSingularTest, singularTests } from '../render/singular-test.js';
import { renderSources, type Source } from '../render/sources.js';

/** A file that should exist. Finding orphans takes only its path. */
export interface WantedFile {
  readonly path: string;
  render(): string;
}

/** The tables that other executors build, for a product that has dbt tables too. */
export function privateSource(product: NamedProduct): Source {
  const tables = product.tables.filter((table) => !isDbtTable(table));
  return { schema: product.names.privateSchema, tables, isPrivate: true };
}

/** The dbt files that follow from the product's folder alone; `undefined` where they cannot be worked out. */
export function productFiles(context: ProductContext): WantedFile[] | undefined {
  const { product } = context;
  if (usesDbt(context) === false) return [];
  if (!executorsKnown(context) || !hasSettledName(product)) return undefined;
  const models = modelsOf(context);
  if (!models.every((model) => hasValidName(model) && model.table.complete)) return undefined;

  const folder = folderOf(product, 'models');
  const others = privateSource(product);
  return [
    { path: `${folder}/_group.yml`, render: () => renderGroup(product) },
    ...(others.tables.length > 0
      ? [{ path: `${folder}/_private.yml`, render: () => renderSources(product, [others]) }]
      : []),
    ...models.flatMap((model) => [
      { path: `${folder}/${model.name}.yml`, render: () => renderProperties(context, product, model) },
      ...singularTests(model).map(({ name, rule }) => ({
        path: `${folderOf(product, 'tests')}/${name}.sql`,
        render: () => renderSingularTest(product, model, models, rule),
      })),
    ]),
  ];
}
