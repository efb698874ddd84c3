import { isMap, type YAMLMap } from 'yaml';
import { isValueMap, type Value, type ValueMap } from '#core';
import { type Replacement, replaceSpans } from '../edit/splice.js';
import { dbtValue } from '../edit/yaml-file.js';
import { callsOf, type Template } from './calls.js';
import type { DbtNode, Layout } from './layout.js';
import { mapOf } from './values.js';

/** Where a relation is built and who may read it. A product decides that itself. */
export const PLACEMENT = ['schema', 'target_schema', 'database', 'target_database', 'group', 'access', 'grants'];

/** What a section of `dbt_project.yml` configures for a file, by the folders that it is in. */
export function folderConfig({ project, projectName }: Layout, section: string, path: string): ValueMap {
  const levels = [mapOf(project[section])];
  for (const part of [
    projectName,
    ...path
      .replace(/\.\w+$/, '')
      .split('/')
      .slice(1),
  ])
    levels.push(mapOf(levels.at(-1)?.[part]));
  const isConfig = ([key, value]: [string, Value]): boolean =>
    key.startsWith('+') || !(value === null || isValueMap(value));
  const settings = levels.flatMap((level) => Object.entries(level).filter(isConfig));
  return Object.fromEntries(settings.map(([key, value]) => [key.replace(/^\+\s*/, ''), value]));
}

/** The keyword arguments of a file's own `config()`: a text as itself, anything else as a Jinja expression. */
export function ownConfig(template: Template | undefined): Record<string, string> {
  const all = template ? callsOf(template, ['config']).flatMap((call) => call.arguments) : [];
  const spelled = (code: string): string => (/^(?:true|false)$/i.test(code) ? code : `{{ ${code} }}`);
  return Object.fromEntries(all.map(({ keyword = '', literal, code }) => [keyword, literal ?? spelled(code)]));
}

/** What `dbt_project.yml` and a node's properties configure, with any Jinja still in it. */
export function outerConfig(layout: Layout, { kind, files: [file], entry }: DbtNode): ValueMap {
  const config = entry?.map.get('config');
  return { ...(file && folderConfig(layout, `${kind}s`, file.path)), ...(isMap(config) && dbtValue(config)) };
}

function dropFromCode(template: Template, keys: readonly string[]): void {
  const { text: code } = template;
  const replacements = callsOf(template, ['config']).flatMap(({ arguments: all, start, end }): Replacement[] => {
    const kept = all.filter(({ keyword = '' }) => !keys.includes(keyword));
    const [first, last] = [all[0], all.at(-1)];
    if (first === undefined || last === undefined || kept.length === all.length) return [];
    if (kept.length > 0) {
      const separator = code.slice(first.end, all[1]?.start).replaceAll('\r', '');
      const text = kept
        .map((argument) => code.slice(argument.start, argument.end).replaceAll('\r', ''))
        .join(separator);
      return [{ start: first.start, end: last.end, text }];
    }
    if (template.isPython) return [{ start, end, text: 'config()' }];
    const [before, after] = [/\{\{-?\s*$/.exec(code.slice(0, start)), /^\s*-?\}\}\s*/.exec(code.slice(end))];
    // dbt refuses a config() without arguments.
    return [
      before && after ? { start: before.index, end: end + after[0].length, text: '' } : { start, end, text: "''" },
    ];
  });
  template.text = replaceSpans(code, replacements);
}

function dropFromProperties(map: YAMLMap, keys: readonly string[]): void {
  const config = map.get('config');
  for (const key of keys) {
    map.delete(key);
    if (isMap(config)) config.delete(key);
  }
  if (isMap(config) && config.items.length === 0) map.delete('config');
}

/** Takes settings out of a node's own `config()` and out of its properties. */
export function dropConfig({ files, entry, versions }: DbtNode, keys: readonly string[]): void {
  for (const file of files) if (!file.path.endsWith('.csv')) dropFromCode(file, keys);
  for (const map of entry ? [entry.map, ...versions] : []) dropFromProperties(map, keys);
}
