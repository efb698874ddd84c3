import { remembered } from '#core';
import { projectName } from '../manifest/graph.js';
import { nameSet, textsSet } from './build-settings.js';
import type { Context } from './context/context.js';
import { BUILT_IN, macroFinder } from './macros.js';
import { warehouseOf } from './warehouse.js';

const INCREMENTAL_STRATEGIES = ['append', 'merge', 'delete+insert', 'microbatch', 'default'];
const SNAPSHOT_STRATEGIES = ['timestamp', 'check'];

const OF_TABLE = 'create_table_as get_create_table_as_sql get_select_subquery';

/** dbt's materializations, each with the macros through which it puts the model's rows into the warehouse. */
const WRITING_MACROS: Readonly<Record<string, string>> = {
  table: OF_TABLE,
  view: 'create_view_as get_create_view_as_sql create_or_replace_view',
  materialized_view: 'get_create_materialized_view_as_sql get_replace_materialized_view_sql',
  incremental: `${OF_TABLE} get_insert_into_sql get_merge_sql get_delete_insert_merge_sql get_incremental_default_sql
    get_incremental_append_sql get_incremental_merge_sql get_incremental_delete_insert_sql get_incremental_microbatch_sql`,
  snapshot: `${OF_TABLE} build_snapshot_table build_snapshot_staging_table snapshot_staging_table snapshot_merge_sql
    snapshot_timestamp_strategy snapshot_check_strategy snapshot_hash_arguments`,
  ephemeral: '',
  seed: '',
  test: '',
};

/** Why the materialization `<the node's package> <name>` is not dbt's own, or `null`. */
const changedMaterialization = remembered('dbt-changed-materialization', (repo, key): string | null => {
  const [inPackage = '', kind = ''] = key.split(/ (.*)/s);
  const macros = macroFinder(repo, inPackage);
  const isReplaced = (adapter: string): boolean =>
    macros.inPackage(projectName(repo))(`materialization_${kind}_${adapter}`) !== null;
  if (!Object.hasOwn(WRITING_MACROS, kind) || ['default', warehouseOf(repo).name].some(isReplaced)) {
    return `it has the custom materialization ${kind}`;
  }
  for (const name of WRITING_MACROS[kind]?.match(/\w+/g) ?? []) {
    for (const macro of [macros.named(name), macros.dispatchedIn(BUILT_IN)(name)]) {
      if (typeof macro === 'object' && macro !== null && macro.package !== BUILT_IN) {
        return `dbt builds it with the macro ${macro.name} of ${macro.package}`;
      }
    }
  }
  return null;
});

function customIncrement(context: Context): string | undefined {
  const strategy = nameSet(context, 'incremental_strategy') ?? 'default';
  if (!INCREMENTAL_STRATEGIES.includes(strategy)) return `it has the custom incremental strategy ${strategy}`;
  const ofValues = (['merge_update_set_expressions', 'merge_clauses'] as const).find(
    (key) => textsSet(context, key).length > 0,
  );
  return ofValues && `its setting ${ofValues} can put other values into its columns`;
}

function customSnapshot(context: Context): string | undefined {
  const strategy = nameSet(context, 'strategy') ?? 'check';
  return SNAPSHOT_STRATEGIES.includes(strategy) ? undefined : `it has the custom snapshot strategy ${strategy}`;
}

/** Why what dbt does with the node's SQL is not known. */
export function customBuild(context: Context): string | undefined {
  const { repo, node } = context;
  const kind = nameSet(context, 'materialized') ?? (node.type === 'model' ? 'view' : node.type);
  const changed = changedMaterialization(repo, `${node.package} ${kind}`);
  if (changed !== null) return changed;
  if (kind === 'incremental') return customIncrement(context);
  return kind === 'snapshot' ? customSnapshot(context) : undefined;
}
