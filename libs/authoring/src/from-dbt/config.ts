import { isValueMap, type Value, type ValueMap } from '#core';
import { jinjaCalls } from '#integrations';
import { type Replacement, replaceSpans } from '../edit/splice.js';
import { listOf, mapOf, type Original, type SourceFile } from './original.js';

/** Where a table is built and who may read it. A product decides that itself. */
export const PLACEMENT = ['schema', 'database', 'alias', 'group', 'access', 'grants'];

const ADDED_UP = ['tags', 'pre_hook', 'post_hook'];
const MERGED = ['meta', 'column_types', 'persist_docs'];

/** As dbt merges configs: the later one wins, but for a few keys. */
export function mergedConfig(...configs: readonly ValueMap[]): ValueMap {
  const merged = new Map<string, Value>();
  for (const [written, value] of configs.flatMap((config) => Object.entries(config))) {
    const key = written.replace(/^\+\s*/, '').replace('-hook', '_hook');
    const old = merged.get(key);
    if (ADDED_UP.includes(key)) merged.set(key, [...listOf(old), ...listOf(value)]);
    else merged.set(key, MERGED.includes(key) ? { ...mapOf(old), ...mapOf(value) } : value);
  }
  return Object.fromEntries(merged);
}

/** What `dbt_project.yml` configures for a model or seed, by the folders that it is in. */
export function projectConfig(
  { name: project, project: keys }: Original,
  { kind, folders, name }: SourceFile,
): ValueMap {
  const levels = [mapOf(keys[`${kind}s`])];
  for (const part of [project, ...folders, name]) levels.push(mapOf(levels.at(-1)?.[part]));
  const isConfig = ([key, value]: [string, Value]): boolean =>
    key.startsWith('+') || !(value === null || isValueMap(value));
  return mergedConfig(...levels.map((level) => Object.fromEntries(Object.entries(level).filter(isConfig))));
}

/** The keyword arguments of a model's own `config()`: a text as itself, anything else as its code. */
export function ownConfig(sql: string): Record<string, string> {
  const all = jinjaCalls(sql, ['config']).flatMap((call) => call.arguments);
  return Object.fromEntries(all.map(({ keyword = '', literal, code }) => [keyword, literal ?? code]));
}

/** A model without some arguments of its `config()`, and without a call that this leaves empty. */
export function withoutConfig(sql: string, keys: readonly string[]): string {
  const replacements = jinjaCalls(sql, ['config']).flatMap(({ arguments: all, start, end }): Replacement[] => {
    const kept = all.filter(({ keyword = '' }) => !keys.includes(keyword));
    const [first, last] = [all[0], all.at(-1)];
    if (first === undefined || last === undefined || kept.length === all.length) return [];
    if (kept.length > 0) {
      const separator = sql.slice(first.end, all[1]?.start).replaceAll('\r', '');
      const text = kept.map((argument) => sql.slice(argument.start, argument.end).replaceAll('\r', '')).join(separator);
      return [{ start: first.start, end: last.end, text }];
    }
    const [before, after] = [/\{\{-?\s*$/.exec(sql.slice(0, start)), /^\s*-?\}\}\s*/.exec(sql.slice(end))];
    // dbt refuses a config() without arguments.
    return [
      before && after ? { start: before.index, end: end + after[0].length, text: '' } : { start, end, text: "''" },
    ];
  });
  return replaceSpans(sql, replacements);
}

/** dbt reads YAML 1.1, and Jinja has its own spelling. */
export const isOff = (value: Value | undefined): boolean => /^(?:false|no|off)$/i.test(String(value));
export const isOn = (value: Value | undefined): boolean => /^(?:true|yes|on)$/i.test(String(value));
