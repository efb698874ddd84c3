import {
  isValueList,
  isValueMap,
  perProduct,
  perRepo,
  quoted,
  type Repo,
  type Rule,
  readYaml,
  type Site,
  startOf,
  type ValueMap,
  type Violation,
} from '#core';
import { otherFiles } from '../committed/other-files.js';
import { portSources } from '../committed/port-sources.js';
import { privateSource } from '../committed/product-files.js';
import { hasSettledName } from '../models.js';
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
function checkDeclarations(repo: Repo, file: string): Violation[] {
  const document = readYaml(repo.files, file);
  if ('problem' in document) return [];
  const check = (label: string, at: Site, fix: string): Violation[] => {
    const tableFile = generatedDeclarations(repo).get(label);
    if (tableFile === undefined) return [];
    const cause = `${file} declares ${label}, which dpb also generates from ${tableFile}`;
    return [{ at: at.child('name'), cause, fix, related: [{ at: startOf(tableFile), message: 'the table file' }] }];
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

export const declaredTwice: Rule = {
  id: 'dbt-declared-twice',
  severity: 'error',
  scope: 'repo',
  failsWhen: "A hand-written YAML file under a product's `models/` declares a model or source table that dpb does.",
  why: 'dbt refuses a project that describes one thing twice.',
  fix: "Delete the declaration, and move what only it says of a model to `build.dbt` in the table's file.",
  checkProduct: ({ repo, product }) =>
    otherFiles(repo, product).properties.flatMap((file) => checkDeclarations(repo, file)),
};
