import { formatProblem, groupBy, type Problem } from '#core';
import { literalCalls } from '../reshape/calls.js';
import { NO_PRODUCT, ownerOf } from '../reshape/layout.js';
import type { Todo } from '../reshape/todo.js';
import { mapOf, textOf } from '../reshape/values.js';
import { readText } from '../text-file.js';
import type { Importing } from './importing.js';
import { relationKey } from './source-seeds.js';

const MOST_OF_A_RULE = 10;
const NOT_SQL = /\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}|--[^\n]*|\/\*.*?\*\//gs;

/** Lists the reads that would miss a moved table, or that dbt alone cannot resolve. */
function listStrayReads({ layout, resolved, original, todo }: Importing): void {
  const moved = [...layout.nodes.values()].filter((node) => ownerOf(node) !== NO_PRODUCT).flatMap(resolved.versionsOf);
  const oldNames = new Set(moved.flatMap(({ parsed }) => (parsed ? [relationKey(parsed)] : [])));
  const parsed = original.artifacts?.nodes ?? [];
  const projects = new Set([layout.projectName, ...parsed.map((node) => node.package)]);
  for (const file of layout.code.filter(
    ({ kind, owner }) => owner !== NO_PRODUCT && kind !== 'seed' && kind !== 'other',
  )) {
    const tables = file.text
      .replace(NOT_SQL, ' ')
      .replaceAll('"', '')
      .matchAll(/\b(?:from|join)\s+(?:\w+\.)?(\w+\.\w+)/gi);
    for (const [, table = ''] of tables)
      if (oldNames.has(table.toLowerCase())) todo.add('oldName', `${file.name} reads ${table}`);
    for (const {
      function: called,
      names: [project = '', model],
    } of literalCalls(file)) {
      if (called === 'ref' && model && !projects.has(project))
        todo.add('otherProject', `${file.name} reads ${project}.${model}`);
    }
  }
  for (const source of parsed.filter(
    (node) => node.type === 'source' && node.isEnabled && oldNames.has(relationKey(node)),
  )) {
    todo.add('oldName', `the source ${source.keys.source_name}.${source.name} is ${relationKey(source)}`);
  }
}

export function listLeftovers(importing: Importing): void {
  const { draft, original, todo } = importing;
  listStrayReads(importing);
  const { root } = draft.open();
  const adapter = textOf(mapOf(original.artifacts?.manifest.metadata).adapter_type);
  if (adapter !== undefined && adapter !== root.warehouse.value) todo.add('warehouse', adapter);
  if (!readText(draft.files, `${root.dbt.profilesDir.value}/profiles.yml`.replace(/^\.\//, ''))?.includes('DPB_')) {
    todo.add('profile', textOf(importing.layout.project.profile) ?? 'profiles.yml');
  }
}

/** `dpb generate` and `dbt parse` cure the errors that allow generating, except those in a model's SQL. */
export const belongsInTodo = ({ allowsGenerate, rule }: Problem): boolean => !allowsGenerate || rule.startsWith('sql-');

export function listErrors(todo: Todo, errors: readonly Problem[]): void {
  for (const [rule, all] of groupBy(errors, (error) => error.rule)) {
    for (const error of all.slice(0, MOST_OF_A_RULE)) todo.add('invalid', formatProblem(error));
    if (all.length > MOST_OF_A_RULE) todo.add('invalid', `and ${all.length - MOST_OF_A_RULE} more of ${rule}`);
  }
}
