import { posix } from 'node:path';
import { RULES } from '../../rules/index.js';
import type { FileTree } from '../../syntax/files/file-tree.js';
import { ROOT_FILES } from '../../syntax/files/names.js';
import { escapes, joinPath, normalizePath } from '../../syntax/files/paths.js';
import { leadsOutOf } from '../../syntax/files/walk.js';
import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { quoted, suggest } from '../../syntax/text/wording.js';
import { readYaml, type YamlDocument } from '../../syntax/yaml/parse.js';
import { blankSite } from '../../syntax/yaml/site.js';
import { isValueMap, type ValueMap } from '../../syntax/yaml/value.js';
import { placeholdersAllowedIn, placeholdersIn } from '../naming.js';
import { type CheckedFile, checkShape } from '../schema/check-shape.js';
import type { Conventions, RootSettings, Setting, TemplateName } from '../settings.js';
import { cascadeProductSettings, override } from './cascade.js';
import { defaultSettings } from './defaults.js';
import { namedFile } from './layout.js';

type RootData = CheckedFile<'root'>['data'];

export interface LoadedRoot {
  readonly root: RootSettings;
  readonly problems: Problem[];
  /** False where an error spoils a setting. */
  readonly usable: boolean;
}

const validItems = (items: readonly (string | null)[] | null | undefined) => items?.filter((item) => item !== null);

/** Maps merge key by key, so only a new kind must give its prefix. */
function withDefaultPrefixes(file: ValueMap, defaults: Conventions): ValueMap {
  const { conventions } = file;
  if (!isValueMap(conventions) || !isValueMap(conventions.kinds)) return file;
  const kinds = { ...conventions.kinds };
  for (const [name, prefix] of defaults.kinds) {
    const kind = kinds[name];
    if (isValueMap(kind)) kinds[name] = { ...kind, prefix: kind.prefix ?? prefix.value };
  }
  return { ...file, conventions: { ...conventions, kinds } };
}

function conventionsOf(defaults: Conventions, written: RootData['conventions'], at: Site): Conventions {
  const kinds = new Map(defaults.kinds);
  for (const [name, kind] of Object.entries(written?.kinds ?? {})) {
    const where = at.child('kinds').child(name);
    if (kind === null) kinds.delete(name);
    else kinds.set(name, { value: kind.prefix, level: 'root', at: where, known: true });
  }
  const names = { ...defaults.names };
  for (const name of Object.keys(names) as TemplateName[]) {
    names[name] = override(names[name], written?.names?.[name], 'root', at.child('names').child(name));
  }
  return {
    kinds,
    names,
    domains: override(defaults.domains, validItems(written?.domains), 'root', at.child('domains')),
  };
}

function settingsOf(defaults: RootSettings, data: RootData, at: Site): RootSettings {
  const set = <T>(preset: Setting<T>, value: T | null | undefined, ...keys: string[]): Setting<T> =>
    override(
      preset,
      value,
      'root',
      keys.reduce((site, key) => site.child(key), at),
    );
  const asPath = (written: string | null | undefined) => written && normalizePath(written);
  return {
    ...defaults,
    ...cascadeProductSettings(defaults, data, 'root', at),
    productsDir: set(defaults.productsDir, asPath(data.products_dir), 'products_dir'),
    outputDir: set(defaults.outputDir, asPath(data.output_dir), 'output_dir'),
    warehouse: set(defaults.warehouse, data.warehouse, 'warehouse'),
    connection: set(defaults.connection, data.connection, 'connection'),
    plugins: set(defaults.plugins, validItems(data.plugins), 'plugins'),
    dbt: {
      projectDir: set(defaults.dbt.projectDir, data.dbt?.project_dir, 'dbt', 'project_dir'),
      profilesDir: set(defaults.dbt.profilesDir, data.dbt?.profiles_dir, 'dbt', 'profiles_dir'),
      manifest: set(defaults.dbt.manifest, asPath(data.dbt?.manifest), 'dbt', 'manifest'),
    },
    conventions: conventionsOf(defaults.conventions, data.conventions, at.child('conventions')),
  };
}

function templateProblems({ names }: Conventions): Problem[] {
  return Object.entries(names).flatMap(([name, { value, at }]) => {
    const allowed = placeholdersAllowedIn(name as TemplateName);
    const unknown = placeholdersIn(value).filter((placeholder) => !allowed.includes(placeholder));
    const strayBrace = /[{}]/.test(value.replace(/\{[^{}]*\}/g, ''));
    if (unknown.length === 0 && !strayBrace) return [];
    const found = strayBrace
      ? 'an unmatched brace'
      : `the unknown placeholder ${unknown.map((text) => quoted(`{${text}}`)).join(', ')}`;
    const available = allowed.map((placeholder) => `{${placeholder}}`).join(', ');
    return [problem(RULES.templatePlaceholder, at, `the template ${quoted(name)} has ${found}; use ${available}`)];
  });
}

function folderProblems(files: FileTree, { productsDir, outputDir }: RootSettings): Problem[] {
  return Object.entries({ products_dir: productsDir, output_dir: outputDir })
    .filter(([, { value, level }]) => level === 'root' && (escapes(value) || leadsOutOf(files, '.', value)))
    .map(([key, { value, at }]) =>
      problem(RULES.invalidValue, at, `${key} ${quoted(value)} leads out of the repo; use a folder inside it`),
    );
}

/** The default folder may be absent in a new repo. A mistyped one would pass with nothing checked. */
function missingProductsDir(files: FileTree, { value, level, at }: Setting<string>): Problem[] {
  if (level !== 'root' || value === '.') return [];
  const parent = posix.dirname(value);
  const folders = (files.list(parent) ?? [])
    .filter(({ kind }) => kind === 'folder')
    .map(({ name }) => joinPath(parent, name));
  if (folders.includes(value)) return [];
  const fix = suggest(value, folders, 'correct it, or run `dpb init`, which creates the folder');
  return [problem(RULES.invalidValue, at, `products_dir ${quoted(value)} is not a folder; ${fix}`)];
}

/** Repos of the Python tool of the same name spell the folder without a hyphen. */
function defaultProductsDir(files: FileTree): string | undefined {
  const has = (folder: string): boolean =>
    files.list('.')?.some(({ name, kind }) => name === folder && kind === 'folder') ?? false;
  return has('dataproducts') && !has('data-products') ? 'dataproducts' : undefined;
}

export function loadRoot(files: FileTree): LoadedRoot {
  const problems: Problem[] = [];
  const { file, exists } = namedFile(files, '.', ROOT_FILES, problems);
  const defaults = defaultSettings(blankSite(file), defaultProductsDir(files));
  const prepare = ({ value }: YamlDocument): ValueMap => withDefaultPrefixes(value, defaults.conventions);
  const checked = exists ? checkShape('root', readYaml(files, file), problems, prepare) : undefined;
  if (checked === undefined) return { root: defaults, problems, usable: false };
  const root = settingsOf(defaults, checked.data, checked.at);
  problems.push(...templateProblems(root.conventions), ...folderProblems(files, root));
  const harmless = [RULES.unknownKey.id, RULES.schemaVersion.id, RULES.fileLayout.id];
  const spoiling = problems.filter(({ rule }) => !harmless.includes(rule)).length;
  const inNoSetting = [checked.data.meta, checked.data.schema_version].filter((value) => value === null).length;
  const usable = spoiling === inNoSetting;
  // This leaves the settings usable, so that `dpb init` and `dpb new` can create the folder.
  if (usable) problems.push(...missingProductsDir(files, root.productsDir));
  return { root, problems, usable };
}
