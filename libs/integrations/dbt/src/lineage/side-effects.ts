import { certain, isTrue, itemsOf, textOf, type Value } from '#lineage';
import { textsSet } from './build-settings.js';
import type { Context } from './context/context.js';
import { statementOf } from './statement.js';

/** dbt pastes these into its own statements, where they only choose rows. */
const CONDITIONS = [
  'incremental_predicates',
  'predicates',
  'merge_update_condition',
  'merge_insert_condition',
] as const;
/** A value may be made from these. */
const EXPRESSIONS = ['unique_key', 'updated_at', 'check_cols', 'dbt_valid_to_current'] as const;
const MERGES = ['merge_update_set_expressions', 'merge_clauses'] as const;

/** Statements that put no value into a table. */
const HARMLESS =
  /^(grant|revoke|analyze|vacuum|cluster|reindex|checkpoint|comment on|create (unique )?index|drop index|begin|commit|set (local |session )?(statement_timeout|lock_timeout|work_mem|time ?zone|threads|memory_limit)|alter table \S+ (add (constraint \S+ )?(primary key|unique|foreign key)|drop constraint|owner to|set \(|enable row level security))\b/;
const SUBQUERY = /\(\s*(select|from|with|table)\b/i;
const COMMENT_OR_TEXT = /--[^\n]*|\/\*.*?\*\/|'[^']*'/gs;

function hookTexts(context: Context, hook: Value): string[] {
  const { run } = context;
  const value = certain(run, hook);
  if (Array.isArray(value))
    return itemsOf(run, value).flatMap((one) => hookTexts(context, Array.isArray(one) ? null : one));
  return isTrue(run, value) ? [textOf(run, value instanceof Map ? value.get('sql') : value)] : [];
}

/** The SQL that runs before and after the node. */
function renderedHooks(context: Context): string[] {
  const { config } = context.node;
  const parsed = [...(config['pre-hook'] ?? []), ...(config['post-hook'] ?? []), config.sql_header ?? ''];
  const texts = new Set([...parsed, ...context.hooks.flatMap((hook) => hookTexts(context, hook))]);
  return [...texts].map((text) => context.render(text)).filter((sql) => sql.trim() !== '');
}

function mayWrite(hook: string): boolean {
  // Quoting that is not followed here could hide a second statement.
  if (/\$\w*\$|\\'|"[^"\s.]*['-][^"]*"/.test(hook) || hook.length > 20_000) return true;
  const statements = hook.replace(COMMENT_OR_TEXT, ' ').toLowerCase().split(';');
  return statements.some(
    (statement) => statement.trim() !== '' && !HARMLESS.test(`${statement.trim().replace(/\s+/g, ' ')} `),
  );
}

/** Notes the SQL that dbt runs beside the node's own: its hooks, and what its settings add to dbt's statements. */
export function noteSideEffects(context: Context): void {
  const { run, surroundings } = context;
  for (const hook of renderedHooks(context)) {
    const { sql } = statementOf(
      run,
      hook,
      () => 0,
      () => 'x',
    );
    if (mayWrite(sql)) run.doubt('it has a hook that may write');
    surroundings.sent(hook);
  }
  for (const key of [...CONDITIONS, ...MERGES]) for (const sql of textsSet(context, key)) surroundings.sent(sql);
  for (const key of EXPRESSIONS) {
    for (const sql of textsSet(context, key).filter((text) => SUBQUERY.test(text))) {
      run.doubt(`its setting ${key} has a subquery`);
      surroundings.sent(sql);
    }
  }
}
