import {
  findFile,
  isSnakeCase,
  leadsOutOf,
  type Problem,
  type ProductContext,
  problem,
  quoted,
  type Repo,
  repeats,
  sortedBy,
  startOf,
  type Table,
} from '#core';
import { filesIn, folderOf } from '../folders.js';
import { hasValidName, isDbtTable, type Model, modelsOf, productIn } from '../models.js';
import { DBT_RULES } from '../rules.js';
import { summaries } from '../summary.js';

const UNUSED_KEYS = new Map([
  ['entrypoint', 'dbt builds it from its model'],
  ['params', "dbt takes values from the project's vars"],
  ['needs', 'dbt orders models by their ref() calls'],
]);

function buildKeys({ name, build: { keys, at } }: Table): Problem[] {
  return [...UNUSED_KEYS].flatMap(([key, reason]) => {
    if (!at || !keys.has(key)) return [];
    const message = `dbt table ${quoted(name)} has '${key}', but ${reason}; remove the key, or set 'executor: python'`;
    return [problem(DBT_RULES.buildKey, at.child(key), message)];
  });
}

function runtime({ product, registry }: ProductContext, { name, settings }: Table): Problem[] {
  const { known, value, at } = settings.runtime;
  if (!known || value === 'worker' || !registry.runtimes.has(value)) return [];
  const message =
    `dbt table ${quoted(name)} of ${product.folder} has the runtime ${quoted(value)}, but dbt always runs on the ` +
    "worker; set 'runtime: worker' under the table's 'build'";
  return [problem(DBT_RULES.runtime, at, message)];
}

function neededTooEarly({ product, registry }: ProductContext, dbtTables: readonly Table[]): Problem[] {
  const built = new Set(dbtTables.map(({ name }) => name));
  return product.tables.flatMap((table) => {
    const { known, value } = table.settings.executor;
    if (!known || isDbtTable(table) || !registry.executors.has(value)) return [];
    return table.build.needs
      .filter(({ name }) => built.has(name))
      .map(({ name, at }) => {
        const message =
          `table ${quoted(table.name)} needs ${quoted(name)}, which dbt builds after all other tables; ` +
          'build both with the same executor, or move this one to a product that reads the other';
        return problem(DBT_RULES.needed, at, message);
      });
  });
}

function missingModelFix(
  { files, product }: ProductContext,
  name: string,
  present: readonly string[],
): string | undefined {
  const folder = folderOf(product, 'models');
  const path = `${folder}/${name}`;
  const found = findFile(files, folder, name);
  if (found !== 'absent') {
    const isForeign = found === 'linked-out' && leadsOutOf(files, product.dir, path);
    return isForeign ? `a symlink leads ${path} out of the product, so replace it with a copy` : undefined;
  }
  const misplaced = present.find((file) => file.toLowerCase().endsWith(`/${name.toLowerCase()}`));
  return `${misplaced ? `move ${misplaced} to` : 'write it in'} ${path}`;
}

function modelFile(context: ProductContext, model: Model, present: readonly string[]): Problem[] {
  const { name, table } = model;
  // That is `snake-case`, and the model's name will change with the table's.
  if (!isSnakeCase(table.name)) return [];
  if (!hasValidName(model)) {
    const message =
      `the dbt model of table ${quoted(table.name)} would be named ${quoted(name)}; use only letters, digits and ` +
      `underscores in conventions.names.dbt_model of ${context.root.file}`;
    return [problem(DBT_RULES.modelName, table.at.child('name'), message)];
  }
  const fix = missingModelFix(context, `${name}.sql`, present);
  if (fix === undefined) return [];
  return [
    problem(DBT_RULES.modelMissing, table.at.child('name'), `dbt table ${quoted(table.name)} has no model; ${fix}`),
  ];
}

function pythonFiles(context: ProductContext, present: readonly string[]): Problem[] {
  const message = `dbt would take this Python file for a model; move it to ${context.product.dir}/src`;
  return present
    .filter((file) => /\.py$/i.test(file))
    .map((file) => problem(DBT_RULES.pythonFile, startOf(file), message));
}

export function checkTables(context: ProductContext): Problem[] {
  const dbtTables = context.product.tables.filter(isDbtTable);
  const present = filesIn(context.files, context.product, 'models');
  return [
    ...dbtTables.flatMap((table) => [...buildKeys(table), ...runtime(context, table)]),
    ...modelsOf(context).flatMap((model) => modelFile(context, model, present)),
    ...neededTooEarly(context, dbtTables),
    ...pythonFiles(context, present),
  ];
}

export function checkModelNames(repo: Repo): Problem[] {
  const models = summaries(repo).flatMap(({ folder, models }) => models.map((model) => ({ ...model, folder })));
  const byPath = sortedBy(models, ({ file }) => file);
  return repeats(byPath, ({ name }) => name.toLowerCase()).flatMap(({ first, again }) => {
    // Two tables of one name in a product are already `table-duplicate`.
    if (first.folder === again.folder && first.table === again.table) return [];
    const message =
      `this table's dbt model ${quoted(again.name)} has the name of ${quoted(first.name)}, the model of ` +
      `${first.file}; rename one table, or use {dataproduct} and {table} in conventions.names.dbt_model`;
    return productIn(repo, again.folder)
      .tables.filter(({ file }) => file === again.file)
      .map(({ at }) => problem(DBT_RULES.modelDuplicate, at.child('name'), message));
  });
}
