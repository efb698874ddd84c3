import {
  isValueList,
  isValueMap,
  type Problem,
  perProduct,
  perRepo,
  problem,
  quoted,
  type Repo,
  readYaml,
  type Site,
  type ValueMap,
} from '#core';
import { portSources } from '../committed/port-sources.js';
import { privateSource } from '../committed/product-files.js';
import { hasSettledName } from '../models.js';
import { DBT_RULES } from '../rules.js';
import { summaries } from '../summary.js';

interface Declaration {
  readonly value: ValueMap;
  readonly at: Site;
}

function declaredUnder(key: string, parent: Declaration): (Declaration & { readonly name: string })[] {
  const list = parent.value[key];
  return (isValueList(list) ? list : []).flatMap((value, index) =>
    isValueMap(value) && typeof value.name === 'string'
      ? [{ name: value.name, value, at: parent.at.child(key).child(index) }]
      : [],
  );
}

function modelLabel(model: string): string {
  return `the model ${quoted(model)}`;
}

function sourceLabel(source: string, table: string): string {
  return `the table ${quoted(table)} of source ${quoted(source)}`;
}

const generatedSourceTables = perProduct('dbt-source-tables', (repo, product) =>
  [...(hasSettledName(product) ? [privateSource(product)] : []), ...portSources(repo, product)].flatMap(
    ({ schema, tables }) => tables.map(({ name, file }) => [sourceLabel(schema, name), file] as const),
  ),
);

/** All that dpb declares, with the table file that it comes from. */
const generatedDeclarations = perRepo('dbt-declarations', (repo) => {
  const declarations = summaries(repo).flatMap(({ folder, usesDbt, models }) => [
    ...models.map(({ name, file }) => [modelLabel(name), file] as const),
    ...(usesDbt ? generatedSourceTables(repo, folder) : []),
  ]);
  return new Map(declarations);
});

/** A hand-written file that is not YAML is left for dbt to report. */
export function checkDeclarations(repo: Repo, file: string): Problem[] {
  const document = readYaml(repo.files, file);
  if ('problem' in document) return [];
  const check = (label: string, at: Site, fix: string): Problem[] => {
    const tableFile = generatedDeclarations(repo).get(label);
    if (tableFile === undefined) return [];
    const message = `${file} declares ${label}, which dpb also generates from ${tableFile}; ${fix}`;
    return [problem(DBT_RULES.declaredTwice, at.child('name'), message)];
  };
  return [
    ...declaredUnder('models', document).flatMap(({ name, at }) =>
      check(modelLabel(name), at, "delete it here, and move what only dbt can say to 'build.dbt' there"),
    ),
    ...declaredUnder('sources', document).flatMap((source) =>
      declaredUnder('tables', source).flatMap(({ name, at }) =>
        check(sourceLabel(source.name, name), at, 'delete it here'),
      ),
    ),
  ];
}
