import type { BuildStep, NamedProduct, ProductContext, Table } from '#core';
import source from './build_dbt.py';
import { isDbtTable, modelsOf } from './models.js';
import { singularTests } from './render/singular-test.js';

/** dbt splits a selector at spaces and commas, and reads its path as a glob. */
function pathSelector(folder: string): string {
  return `path:${folder.replace(/[*?[]/g, '[$&]').replace(/[\s,]/g, '?')}`;
}

export function buildSteps(context: ProductContext<NamedProduct>, tables: readonly Table[]): BuildStep[] {
  const { product, root } = context;
  const models = modelsOf(context);
  const call = {
    source,
    function: 'dbt_build',
    arguments: {
      project_dir: root.dbt.projectDir.value,
      profiles_dir: root.dbt.profilesDir.value,
      selector: pathSelector(product.dir),
      tables: Object.fromEntries(models.map(({ name, table }) => [name, table.name])),
      tests: models.flatMap(singularTests).map(({ name }) => name),
    },
  };
  const needs = product.tables.filter((table) => !isDbtTable(table)).map(({ name }) => name);
  return [{ id: 'build_dbt', tables: tables.map(({ name }) => name), needs, auditsItself: true, call }];
}
