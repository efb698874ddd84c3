import { certain, isTrue, itemsOf, textOf, type Value } from '#lineage';
import { nameSet, textsSet } from './build-settings.js';
import type { Context } from './context/context.js';
import { quotedName } from './context/relations.js';
import { statementOf } from './statement.js';

/** A value in the table may be made from these. */
const EXPRESSIONS = ['unique_key', 'updated_at', 'check_cols', 'dbt_valid_to_current'] as const;
/** The other settings that dbt pastes into its own statements. */
const PASTED = [
  ...(['incremental_predicates', 'predicates', 'event_time', 'indexes', 'merge_update_columns'] as const),
  ...(['merge_update_condition', 'merge_insert_condition', 'merge_update_set_expressions', 'merge_clauses'] as const),
];

/** Statements that put no value into a table. */
const HARMLESS =
  /^(grant|revoke|analyze|vacuum|cluster|reindex|checkpoint|comment on|create (unique )?index|drop index|begin|commit|install|load|(set|pragma) (local |session )?(statement_timeout|lock_timeout|work_mem|time ?zone|threads|memory_limit)|alter table \S+ (add (constraint \S+ )?(primary key|unique|foreign key)|drop constraint|owner to|set \(|enable row level security))\b/;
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
  const parsed = [...(config['pre-hook'] ?? []), ...(config['post-hook'] ?? []), ...textsSet(context, 'sql_header')];
  const texts = new Set([...parsed, ...context.hooks.flatMap((hook) => hookTexts(context, hook))]);
  return [...texts].map((text) => context.render(text)).filter((sql) => sql.trim() !== '');
}

/** In a batch, dbt filters each source by its event time. */
function batchFilters(context: Context): string[] {
  if (nameSet(context, 'incremental_strategy') !== 'microbatch') return [];
  return context.surroundings.calledTargets.flatMap(({ schema, alias, eventTime }) =>
    eventTime === undefined ? [] : `from ${quotedName(schema)}.${quotedName(alias)} where ${eventTime}`,
  );
}

function mayWrite(hook: string): boolean {
  // Quoting that is not followed here could hide a second statement.
  if (/\$\w*\$|\\'|"[^"\s.]*['-][^"]*"/.test(hook) || hook.length > 20_000) return true;
  const statements = hook.replace(COMMENT_OR_TEXT, ' ').toLowerCase().split(';');
  return statements.some(
    (statement) => statement.trim() !== '' && !HARMLESS.test(`${statement.trim().replace(/\s+/g, ' ')} `),
  );
}

/** Notes and gives the SQL that dbt runs beside the node's own: its hooks, and what its settings add to dbt's statements. */
export function noteSideEffects(context: Context): string[] {
  const { run, surroundings } = context;
  const hooks = renderedHooks(context);
  const [atStart, asName] = [(): number => 0, (): string => 'x'];
  for (const hook of hooks) {
    if (mayWrite(statementOf(run, hook, atStart, asName).sql)) run.doubt('it has a hook that may write');
  }
  const expressions = EXPRESSIONS.flatMap((key) => {
    const texts = textsSet(context, key);
    if (texts.some((sql) => SUBQUERY.test(sql))) run.doubt(`its setting ${key} has a subquery`);
    return texts;
  });
  const others = PASTED.flatMap((key) => textsSet(context, key));
  const statements = [...hooks, ...batchFilters(context), ...expressions, ...others];
  for (const sql of statements) surroundings.sent(sql);
  return statements;
}
