import type { BuildStep, NamedProduct, ProductContext, Table } from '#core';
import source from './build_dbt.py';
import { dbtModelName, isDbtTable } from './models.js';

/** dbt splits a selector at spaces and commas, and reads its path as a glob. */
function pathSelector(folder: string): string {
  return `path:${folder.replace(/[*?[]/g, '[$&]').replace(/[\s,]/g, '?')}`;
}

export function buildSteps({ product, root }: ProductContext<NamedProduct>, tables: readonly Table[]): BuildStep[] {
  const call = {
    source,
    function: 'dbt_build',
    arguments: {
      project_dir: root.dbt.projectDir.value,
      profiles_dir: root.dbt.profilesDir.value,
      selector: pathSelector(product.dir),
      tables: Object.fromEntries(tables.map(({ name }) => [dbtModelName(root, product, name), name])),
    },
  };
  const needs = product.tables.filter((table) => !isDbtTable(table)).map(({ name }) => name);
  return [{ id: 'build_dbt', tables: tables.map(({ name }) => name), needs, auditsItself: true, call }];
}
