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

export function buildSettingsOf(settings: BuildSettings): ShownSettings {
  return allShown(BUILD_KEYS.map((key) => [key, settings[key]]));
}

export function productSettingsOf(settings: ProductSettings): ShownSettings {
  return { orchestrator: shown(settings.orchestrator), publish: shown(settings.publish), ...buildSettingsOf(settings) };
}

/** By their keys in the root file, with dots between the levels. */
export function rootSettingsOf(root: RootSettings): ShownSettings {
  const { productsDir, outputDir, warehouse, connection, plugins, dbt, conventions } = root;
  return {
    ...allShown(Object.entries({ products_dir: productsDir, output_dir: outputDir, warehouse, connection })),
    ...productSettingsOf(root),
    ...allShown([
      ['plugins', plugins],
      ['dbt.project_dir', dbt.projectDir],
      ['dbt.profiles_dir', dbt.profilesDir],
      ['dbt.manifest', dbt.manifest],
      ...[...conventions.kinds].map(([kind, prefix]) => [`conventions.kinds.${kind}.prefix`, prefix] as const),
      ['conventions.domains', conventions.domains],
      ...Object.entries(conventions.names).map(([name, template]) => [`conventions.names.${name}`, template] as const),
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
