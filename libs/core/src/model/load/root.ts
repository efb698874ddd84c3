import { posix } from 'node:path';
import type { FileTree } from '../../syntax/files/file-tree.js';
import { ROOT_FILES } from '../../syntax/files/names.js';
import { escapes, joinPath, normalizePath } from '../../syntax/files/paths.js';
import { leadsOutOf } from '../../syntax/files/walk.js';
import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { quoted, suggest } from '../../syntax/text/wording.js';
import { readYaml, type YamlDocument } from '../../syntax/yaml/parse.js';
import { blankSite } from '../../syntax/yaml/site.js';
import type { ValueMap } from '../../syntax/yaml/value.js';
import { type Checked, type CheckedFile, checkShape } from '../schema/check-shape.js';
import type { RootSettings, Setting } from '../settings.js';
import { override } from './cascade.js';
import { conventionsOf, withDefaultPrefixes } from './conventions.js';
import { defaultSettings } from './defaults.js';
import { validItems } from './items.js';
import { namedFile } from './layout.js';
import { cascadeProductSettings, type SettingsSource } from './product-settings.js';
import { FORMAT_RULES } from './rules.js';
import { scheduleProblems } from './schedule.js';

type RootData = CheckedFile<'root'>['data'];

export interface LoadedRoot {
  readonly root: RootSettings;
  readonly problems: Problem[];
  /** False where an error spoils a setting. */
  readonly usable: boolean;
}

type EnvironmentData = NonNullable<RootData['environments']>[string];

const asPath = (written: string | null | undefined) => written && normalizePath(written);

/** The settings that the root file and its environments have in common: where and how things run. */
function withDeployment(base: RootSettings, data: Checked<EnvironmentData>, source: SettingsSource): RootSettings {
  const { level, at, problems } = source;
  const dbt = at.child('dbt');
  const monitor = data.monitor?.trim();
  problems.push(...scheduleProblems(monitor, at.child('monitor')));
  return {
    ...base,
    ...cascadeProductSettings(base, data, source),
    outputDir: override(base.outputDir, asPath(data.output_dir), level, at.child('output_dir')),
    warehouse: override(base.warehouse, data.warehouse, level, at.child('warehouse')),
    connection: override(base.connection, data.connection, level, at.child('connection')),
    stateSchema: override(base.stateSchema, data.state_schema, level, at.child('state_schema')),
    monitor: override(base.monitor, monitor, level, at.child('monitor')),
    dbt: {
      ...base.dbt,
      projectDir: override(base.dbt.projectDir, data.dbt?.project_dir, level, dbt.child('project_dir')),
      profilesDir: override(base.dbt.profilesDir, data.dbt?.profiles_dir, level, dbt.child('profiles_dir')),
      target: override(base.dbt.target, data.dbt?.target, level, dbt.child('target')),
      threads: override(base.dbt.threads, data.dbt?.threads, level, dbt.child('threads')),
    },
  };
}

function settingsOf(defaults: RootSettings, data: RootData, at: Site, problems: Problem[]): RootSettings {
  const root = withDeployment(defaults, data, { level: 'root', at, problems });
  const chosen = Object.entries(data.rules ?? {}).filter(([, value]) => value !== null);
  return {
    ...root,
    productsDir: override(root.productsDir, asPath(data.products_dir), 'root', at.child('products_dir')),
    plugins: override(root.plugins, validItems(data.plugins), 'root', at.child('plugins')),
    rules: new Map(
      chosen.map(([id, value]) => [id, { value, level: 'root', at: at.child('rules').child(id), known: true }]),
    ),
    dbt: {
      ...root.dbt,
      manifest: override(root.dbt.manifest, asPath(data.dbt?.manifest), 'root', at.child('dbt').child('manifest')),
    },
    conventions: conventionsOf(root.conventions, data.conventions, at.child('conventions'), problems),
  };
}

/** The settings of each environment, by its name. */
function environmentsOf(root: RootSettings, data: RootData, file: Site, problems: Problem[]) {
  const owners = new Map([[root.outputDir.value, 'the root file']]);
  return Object.entries(data.environments ?? {}).map(([name, written]) => {
    const at = file.child('environments').child(name);
    if (!/^[a-z][a-z0-9_-]*$/i.test(name)) {
      const cause = `an environment cannot be named ${quoted(name)}`;
      problems.push(
        problem(FORMAT_RULES.invalidValue, at, cause, `use letters, digits, _ and -, starting with a letter`),
      );
    }
    const withFolder = { output_dir: `${root.outputDir.value}-${name}`, ...written };
    const settings = withDeployment(root, withFolder, { level: 'environment', at, problems });
    const { outputDir, warehouse, run } = settings;
    const owner = owners.get(outputDir.value);
    if (owner !== undefined) {
      const cause = `the environment ${quoted(name)} writes to the same folder as ${owner}`;
      problems.push(problem(FORMAT_RULES.invalidValue, outputDir.at, cause, `give it an output_dir of its own`));
    }
    owners.set(outputDir.value, `the environment ${quoted(name)}`);
    return { environment: { name, outputDir, warehouse, run, at }, settings };
  });
}

function folderProblems(files: FileTree, { productsDir, outputDir, environments }: RootSettings): Problem[] {
  const outputDirs = [outputDir, ...environments.map((environment) => environment.outputDir)];
  return [['products_dir', productsDir] as const, ...outputDirs.map((folder) => ['output_dir', folder] as const)]
    .filter(([, { value, level }]) => level !== 'default' && (escapes(value) || leadsOutOf(files, '.', value)))
    .map(([key, { value, at }]) =>
      problem(FORMAT_RULES.invalidValue, at, `${key} ${quoted(value)} leads out of the repo`, `use a folder inside it`),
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
  return [problem(FORMAT_RULES.invalidValue, at, `products_dir ${quoted(value)} is not a folder`, fix)];
}

/** Repos of the Python tool of the same name spell the folder without a hyphen. */
function defaultProductsDir(files: FileTree): string | undefined {
  const has = (folder: string): boolean =>
    files.list('.')?.some(({ name, kind }) => name === folder && kind === 'folder') ?? false;
  return has('dataproducts') && !has('data-products') ? 'dataproducts' : undefined;
}

/** With `environment`, the settings are those of that environment. */
export function loadRoot(files: FileTree, environment?: string): LoadedRoot {
  const problems: Problem[] = [];
  const { file, exists } = namedFile(files, '.', ROOT_FILES, problems);
  const defaults = defaultSettings(blankSite(file), defaultProductsDir(files));
  const prepare = ({ value }: YamlDocument): ValueMap => withDefaultPrefixes(value, defaults.conventions);
  const checked = exists ? checkShape('root', readYaml(files, file), problems, prepare) : undefined;
  if (checked === undefined) return { root: defaults, problems, usable: false };
  const own = settingsOf(defaults, checked.data, checked.at, problems);
  const others = environmentsOf(own, checked.data, checked.at, problems);
  const environments = others.map((other) => other.environment);
  const chosen = others.find((other) => other.environment.name === environment);
  const warehouses = [
    ...new Set([own, ...others.map(({ settings }) => settings)].map(({ warehouse }) => warehouse.value)),
  ];
  const root = { ...(chosen?.settings ?? own), environment: chosen?.environment.name, environments, warehouses };
  problems.push(...folderProblems(files, { ...own, environments }));
  const harmless = [FORMAT_RULES.unknownKey.id, FORMAT_RULES.schemaVersion.id, FORMAT_RULES.fileLayout.id];
  const spoiling = problems.filter(({ rule }) => !harmless.includes(rule)).length;
  // An invalid `meta` or `schema_version` gives one problem each, and spoils no setting.
  const inNoSetting = [checked.data.meta, checked.data.schema_version].filter((value) => value === null).length;
  const usable = spoiling === inNoSetting;
  // This leaves the settings usable, so that `dpb init` and `dpb new` can create the folder.
  if (usable) problems.push(...missingProductsDir(files, root.productsDir));
  return { root, problems, usable };
}
