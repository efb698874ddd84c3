import {
  BUILD_KEYS,
  type BuildSettings,
  type Level,
  type ProductSettings,
  type RootSettings,
  type Setting,
} from '#core';

/** A setting as `--json` shows it. A default has no file. */
interface ShownSetting {
  readonly value: unknown;
  readonly level: Level;
  readonly file: string | null;
  readonly line: number | null;
}

export type ShownSettings = Readonly<Record<string, ShownSetting>>;

function shown({ value, level, at, known }: Setting<unknown>): ShownSetting {
  const { file, line } = level === 'default' ? { file: null, line: null } : at.position();
  return { value: known ? (value ?? null) : null, level, file, line };
}

function allShown(settings: Iterable<readonly [string, Setting<unknown>]>): ShownSettings {
  return Object.fromEntries([...settings].map(([key, setting]) => [key, shown(setting)]));
}

function inSeconds(setting: Setting<number | undefined>): Setting<string | undefined> {
  return { ...setting, value: setting.value === undefined ? undefined : `${setting.value}s` };
}

export function buildSettingsOf(settings: BuildSettings): ShownSettings {
  return allShown(BUILD_KEYS.map((key) => [key, settings[key]]));
}

export function productSettingsOf(settings: ProductSettings): ShownSettings {
  const { orchestrator, publish, buildConnection, run, contacts } = settings;
  return {
    ...allShown(Object.entries({ orchestrator, publish })),
    ...buildSettingsOf(settings),
    ...allShown([
      ['build_connection', buildConnection],
      ['run.retries', run.retries],
      ['run.retry_delay', inSeconds(run.retryDelay)],
      ['run.timeout', inSeconds(run.timeout)],
      ['run.pool', run.pool],
      ['run.on_failure', run.onFailure],
      ...Object.entries(contacts).map(([channel, contact]) => [`contacts.${channel}`, contact] as const),
    ]),
  };
}

/** By their keys in the root file, with dots between the levels. */
export function rootSettingsOf(root: RootSettings): ShownSettings {
  const { productsDir, outputDir, warehouse, connection, plugins, dbt, conventions } = root;
  const notice = conventions.deprecationNotice;
  return {
    ...allShown(Object.entries({ products_dir: productsDir, output_dir: outputDir, warehouse, connection })),
    ...productSettingsOf(root),
    ...allShown([
      ['state_schema', root.stateSchema],
      ['monitor', root.monitor],
      ['plugins', plugins],
      ['dbt.project_dir', dbt.projectDir],
      ['dbt.profiles_dir', dbt.profilesDir],
      ['dbt.manifest', dbt.manifest],
      ['dbt.target', dbt.target],
      ['dbt.threads', dbt.threads],
      ...[...conventions.kinds].map(([kind, prefix]) => [`conventions.kinds.${kind}.prefix`, prefix] as const),
      ['conventions.domains', conventions.domains],
      ['conventions.deprecation_notice', { ...notice, value: notice.value.text }],
      ...Object.entries(conventions.names).map(([name, template]) => [`conventions.names.${name}`, template] as const),
      ...[...root.rules].map(([id, choice]) => [`rules.${id}`, choice] as const),
      ...root.environments.map(({ name, outputDir }) => [`environments.${name}.output_dir`, outputDir] as const),
    ]),
  };
}

/** Key, value and origin; with `only`, of the settings that this level sets. */
export function settingRows(settings: ShownSettings, only?: Level): string[][] {
  return Object.entries(settings)
    .filter(([, { level }]) => only === undefined || level === only)
    .map(([key, { value, level, file, line }]) => [
      key,
      typeof value === 'string' ? value : value === null ? '-' : JSON.stringify(value),
      file === null ? level : `${level}, ${file}:${line}`,
    ]);
}
