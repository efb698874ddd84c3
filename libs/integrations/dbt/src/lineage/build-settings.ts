import { unique } from '#core';
import { certain, fromJson, isOpaque, type Run, textOf, type Value } from '#lineage';
import type { BuildSetting } from '../manifest/parse.js';
import type { Context } from './context/context.js';

function rendered(context: Context, value: Value): Value {
  if (typeof value === 'string') return context.render(value);
  if (Array.isArray(value)) return value.map((item) => rendered(context, item));
  return value instanceof Map ? new Map([...value].map(([key, item]) => [key, rendered(context, item)])) : value;
}

/** A setting as it is in this run. The manifest's value is only how it came out on the target that was parsed. */
export function settingOf(context: Context, key: BuildSetting): Value {
  const { config, node } = context;
  if (config.has(key)) return config.get(key);
  const template = node.templated?.[key];
  return template === undefined ? fromJson(node.config[key]) : rendered(context, fromJson(template));
}

/** A setting that names one of dbt's ways to build. One that an environment variable gives is taken as it was parsed. */
export function nameSet(
  context: Context,
  key: 'materialized' | 'incremental_strategy' | 'strategy',
): string | undefined {
  const { node, run } = context;
  const value = settingOf(context, key);
  const name = isOpaque(run, value) && key in node.config ? node.config[key] : certain(run, value);
  return typeof name === 'string' ? name.trim() : undefined;
}

function textsIn(run: Run, given: Value): string[] {
  const value = run.known(given);
  const items = value instanceof Map ? [...value.values()] : value;
  if (!Array.isArray(items)) return items ? [textOf(run, items)] : [];
  run.spend(items.length);
  run.enter();
  const texts = items.flatMap((item) => textsIn(run, item));
  run.leave();
  return texts;
}

/** The texts in a setting, at any depth. The parsed ones count too, since dbt runs `config()` while `execute` is false. */
export function textsSet(context: Context, key: BuildSetting): string[] {
  const { run, config, node } = context;
  if (!config.has(key) && !(key in node.config) && node.templated?.[key] === undefined) return [];
  return unique(textsIn(run, [settingOf(context, key), fromJson(node.config[key])]));
}
