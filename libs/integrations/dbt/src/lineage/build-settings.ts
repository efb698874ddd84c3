import { certain, fromJson, isOpaque, textOf, type Value } from '#lineage';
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

/** The texts in a setting, at any depth. */
export function textsSet(context: Context, key: BuildSetting): string[] {
  const { run } = context;
  const textsIn = (given: Value): string[] => {
    run.enter();
    const value = run.known(given);
    const items = value instanceof Map ? [...value.values()] : value;
    const texts = Array.isArray(items) ? items.flatMap(textsIn) : items ? [textOf(run, items)] : [];
    run.leave();
    return texts;
  };
  return textsIn(settingOf(context, key));
}
