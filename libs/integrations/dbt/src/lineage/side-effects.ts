import { certain, isTrue, itemsOf, textOf, type Value } from '#lineage';
import { projectName } from '../manifest/graph.js';
import type { Context } from './context/context.js';
import { warehouseOf } from './warehouse.js';

const MATERIALIZATIONS = ['table', 'view', 'incremental', 'ephemeral', 'materialized_view', 'snapshot', 'seed', 'test'];
const STRATEGIES = ['append', 'merge', 'delete+insert', 'microbatch', 'default'];

/** Statements that put no value into a table. */
const HARMLESS =
  /^(grant|revoke|analyze|vacuum|cluster|reindex|checkpoint|comment on|create (unique )?index|drop index|begin|commit|set (local |session )?(statement_timeout|lock_timeout|work_mem|time ?zone|threads|memory_limit)|alter table \S+ (add (constraint \S+ )?(primary key|unique|foreign key)|drop constraint|owner to|set \(|enable row level security))\b/;
const COMMENT_OR_TEXT = /--[^\n]*|\/\*.*?\*\/|'[^']*'/gs;

function hookTexts(context: Context, hook: Value): string[] {
  const { run } = context;
  const value = certain(run, hook);
  if (Array.isArray(value))
    return itemsOf(run, value).flatMap((one) => hookTexts(context, Array.isArray(one) ? null : one));
  return isTrue(run, value) ? [textOf(run, value instanceof Map ? value.get('sql') : value)] : [];
}

/** The SQL that runs before and after the node. */
export function renderedHooks(context: Context): string[] {
  const { config } = context.node;
  const parsed = [...(config['pre-hook'] ?? []), ...(config['post-hook'] ?? []), config.sql_header ?? ''];
  const texts = new Set([...parsed, ...context.hooks.flatMap((hook) => hookTexts(context, hook))]);
  return [...texts].map((text) => context.render(text)).filter((sql) => sql.trim() !== '');
}

/** The conditions that dbt adds to the statement of an incremental run. */
export function incrementalPredicates(context: Context): string[] {
  const own = ['incremental_predicates', 'predicates'].flatMap((key) => hookTexts(context, context.config.get(key)));
  return [...(context.node.config.incremental_predicates ?? []), ...own];
}

export function mayWrite(hook: string): boolean {
  // Quoting that is not followed here could hide a second statement.
  if (/\$\w*\$|\\'|"[^"\s.]*['-][^"]*"/.test(hook) || hook.length > 20_000) return true;
  const statements = hook.replace(COMMENT_OR_TEXT, ' ').toLowerCase().split(';');
  return statements.some(
    (statement) => statement.trim() !== '' && !HARMLESS.test(`${statement.trim().replace(/\s+/g, ' ')} `),
  );
}

/** Why what dbt does with the node's SQL is not known. */
export function customBuild({ repo, run, node, config, macros }: Context): string | undefined {
  const setting = (key: 'materialized' | 'incremental_strategy'): string | undefined => {
    const value = config.has(key) ? certain(run, config.get(key)) : node.config[key];
    return typeof value === 'string' ? value : undefined;
  };
  const isReplaced = (macro: string): boolean => macros.inPackage(projectName(repo))(macro) !== null;
  const [kind = 'view', strategy] = [setting('materialized'), setting('incremental_strategy')];
  const adapters = ['default', warehouseOf(repo).name];
  if (
    !MATERIALIZATIONS.includes(kind) ||
    adapters.some((adapter) => isReplaced(`materialization_${kind}_${adapter}`))
  ) {
    return `it has the custom materialization ${kind}`;
  }
  const isCustom = kind === 'incremental' && strategy !== undefined && !STRATEGIES.includes(strategy);
  return isCustom ? `it has the custom incremental strategy ${strategy}` : undefined;
}
