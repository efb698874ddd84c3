import type { BuildStep, NamedProduct, ProductContext, Table } from '#core';
import source from './build_dbt.py';
import { isDbtTable, modelsOf } from './models.js';
import { isTemplate, singularTests } from './render/singular-test.js';

/** dbt splits a selector at spaces and commas, and reads its path as a glob. */
function pathSelector(folder: string): string {
  return `path:${folder.replace(/[*?[]/g, '[$&]').replace(/[\s,]/g, '?')}`;
}

export function buildSteps(context: ProductContext<NamedProduct>, tables: readonly Table[]): BuildStep[] {
  const { product, root } = context;
  const models = modelsOf(context);
  const tests = models.flatMap(singularTests);
  const { projectDir, profilesDir, target, threads } = root.dbt;
  const given = {
    selector: pathSelector(product.dir),
    tables: Object.fromEntries(models.map(({ name, table }) => [name, table.name])),
    tests: tests.map(({ name }) => name),
    project_dir: projectDir.value,
    profiles_dir: profilesDir.value,
    ...(target.value !== undefined && { target: target.value }),
    ...(threads.value !== undefined && { threads: threads.value }),
  };
  return [
    {
      id: 'build_dbt',
      tables: tables.map(({ name }) => name),
      needs: product.tables.filter((table) => !isDbtTable(table)).map(({ name }) => name),
      auditsItself: true,
      // The function serves the orchestrator plugins that do not load the run-time.
      call: { source, function: 'dbt_build', arguments: given, work: { className: 'Dbt', arguments: given } },
      compiledRules: new Map(tests.filter(({ rule }) => isTemplate(rule)).map(({ name, rule }) => [rule, name])),
    },
  ];
}
