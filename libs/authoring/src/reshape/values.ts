import { isValueList, isValueMap, type Value, type ValueMap } from '#core';

export const mapOf = (value: Value | undefined): ValueMap => (isValueMap(value) ? value : {});

/** dbt takes a single value wherever it takes a list. */
export function listOf(value: Value | undefined): readonly Value[] {
  if (isValueList(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

export const textsOf = (value: Value | undefined): string[] => listOf(value).map(String);

export const textOf = (value: Value | undefined): string | undefined =>
  value === undefined || value === null ? undefined : String(value);

/** dbt reads YAML 1.1, and Jinja has its own spelling. */
export const isOff = (value: Value | undefined): boolean => /^(?:false|no|off)$/i.test(String(value));
export const isOn = (value: Value | undefined): boolean => /^(?:true|yes|on)$/i.test(String(value));

export const hasJinja = (text: string): boolean => /\{[{%#]/.test(text);

export function without(map: ValueMap, keys: readonly string[]): ValueMap {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !keys.includes(key)));
}
