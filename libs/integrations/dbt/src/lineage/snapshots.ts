import { certain, textOf } from '#lineage';
import type { BuildSetting } from '../manifest/parse.js';
import { settingOf, textsSet } from './build-settings.js';
import type { Context } from './context/context.js';
import { mentionedIn } from './mentions.js';
import { stored } from './tables.js';

/** A column that dbt adds to those of a query. */
export interface AddedColumn {
  readonly name: string;
  isMadeFrom(column: string): boolean;
}

/** By their usual names, each with the settings whose SQL it is made from. */
const ADDED: Readonly<Record<string, readonly BuildSetting[]>> = {
  dbt_scd_id: ['unique_key', 'updated_at'],
  dbt_updated_at: ['updated_at'],
  dbt_valid_from: ['updated_at'],
  dbt_valid_to: ['updated_at', 'dbt_valid_to_current'],
  dbt_is_deleted: [],
};

function nameOf(context: Context, usual: string): string {
  const { repo, run } = context;
  const renamed = certain(run, settingOf(context, 'snapshot_meta_column_names'));
  const name = textOf(run, certain(run, (renamed instanceof Map && renamed.get(usual)) || usual)).trim();
  const inQuotes = /^"(.*)"$/s.exec(name)?.[1];
  return stored(repo, inQuotes ?? name, inQuotes !== undefined);
}

/** dbt adds a hash of the key and the time, copies of the time, and on request a mark for deleted rows. */
export function snapshotColumns(context: Context): AddedColumn[] {
  const { run } = context;
  const hasKey = textsSet(context, 'unique_key').length > 0;
  const marksDeleted = textsSet(context, 'hard_deletes').some((text) => text === 'new_record' || run.markIn(text));
  return Object.entries(ADDED).flatMap(([usual, settings]) => {
    if (usual === 'dbt_is_deleted' && !marksDeleted) return [];
    const texts = settings.flatMap((key) => textsSet(context, key));
    return { name: nameOf(context, usual), isMadeFrom: hasKey ? mentionedIn(texts, run) : () => true };
  });
}
