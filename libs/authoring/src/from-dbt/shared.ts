import { type FileTree, isValueMap, listed, type ValueMap } from '#core';
import { DBT_PROJECT, macroFolder, macroNames, macrosIn, pathsOf } from '#integrations';
import { readDbtProject } from '../dbt-files.js';
import { isSameValue, valueAt } from '../edit/addition.js';
import { addToYaml } from '../edit/yaml.js';
import { readText } from '../text-file.js';
import type { Migration } from './migration.js';
import { mapOf } from './original.js';

// What all products share, because the dbt project is one: macros, variables, packages and settings.

const NAMES_RELATIONS = /generate_(?:schema|alias|database)_name$/;
/** Keys of the project file that are carried over elsewhere, or that say nothing about what is built. */
const DEALT_WITH =
  /^(?:name|version|config-version|clean-targets|vars|models|seeds|(?:model|seed|test|macro|snapshot|analysis|docs)-paths|.*-path)$/;

function addMacros({ draft, product, original, renaming, remark }: Migration, project: ValueMap): void {
  const genericTests = pathsOf(project, 'test').map((folder) => `${folder}/generic`);
  const existing = macrosIn(draft.files, [...pathsOf(project, 'macro'), ...genericTests]);
  const home = `${macroFolder(project)}/${product.folder}`;
  for (const { kind, file, folders, name, text } of original.code) {
    if (kind !== 'macro' && kind !== 'generic-test') continue;
    const [defined, renamed] = [macroNames(text), renaming.inFile(file, text)];
    const taken = defined.filter((macro) => existing.has(macro) || NAMES_RELATIONS.test(macro));
    if (taken.length === 0) draft.create([home, ...folders, `${name}.sql`].join('/'), renamed);
    else if (!defined.every((macro) => existing.get(macro) === renamed)) {
      remark(
        file,
        `the repo has its own way for ${listed(taken)}, so this file was not copied; merge what you need of: ${listed(defined)}`,
      );
    }
  }
}

function addVars({ draft, original, renaming, remark }: Migration, project: ValueMap): void {
  const { [original.name]: scoped, ...global } = mapOf(original.project.vars);
  for (const [name, value] of Object.entries(renaming.inValue(DBT_PROJECT, { ...global, ...mapOf(scoped) }))) {
    const path = ['vars', name];
    const existing = valueAt(project, ['vars', String(project.name), name]) ?? valueAt(project, path);
    if (existing === undefined && value !== null)
      draft.edit(DBT_PROJECT, (text) => addToYaml(DBT_PROJECT, text, { path, value }));
    else if (existing === undefined || !isSameValue(existing, value)) {
      remark(
        DBT_PROJECT,
        `the var '${name}' was not carried over: it is empty, or the repo's project gives it another value`,
      );
    }
  }
}

function addPackages({ draft, remark, todo }: Migration, files: FileTree): void {
  const lists = ['packages.yml', 'dependencies.yml'];
  for (const file of lists) {
    const text = readText(files, file);
    if (text === undefined || text === readText(draft.files, file)) continue;
    if (lists.some((list) => draft.has(list))) remark(file, 'the repo has its own list of packages; add these to it');
    else {
      draft.create(file, text);
      todo(file, 'run `dbt deps`; the path of a local package is now relative to this repo');
    }
  }
}

function remarkOnSettings({ original, remark }: Migration, files: FileTree, project: ValueMap): void {
  const { profile, ...settings } = original.project;
  if (profile !== undefined && profile !== project.profile) {
    remark(DBT_PROJECT, `the repo connects with its own profile, not '${profile}'; point that at the same database`);
  }
  for (const [key, value] of Object.entries(settings)) {
    if (!DEALT_WITH.test(key) && !isSameValue(value, project[key]))
      remark(DBT_PROJECT, `'${key}' was not carried over`);
  }
  for (const section of ['models', 'seeds']) {
    for (const [key, value] of Object.entries(mapOf(original.project[section]))) {
      if (key === original.name || key.startsWith('+') || !isValueMap(value)) continue;
      remark(DBT_PROJECT, `the config under '${section}.${key}' was not carried over`);
    }
  }
  for (const file of ['.dbtignore', 'selectors.yml', 'vars.yml', 'functions']) {
    if (files.resolve(file) !== undefined) remark(file, 'it was neither applied nor copied');
  }
}

export function addSharedParts(migration: Migration, originalFiles: FileTree): void {
  const project = readDbtProject(migration.draft.files);
  addMacros(migration, project);
  addVars(migration, project);
  addPackages(migration, originalFiles);
  remarkOnSettings(migration, originalFiles, project);
}
