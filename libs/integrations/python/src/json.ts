import { ExactNumber, isValueList, isValueMap, type Value } from '#core';

/**
 * JSON as Python reads it, with every number exact. Strings have only ASCII and no `{` or `$`,
 * so no locale, Jinja or Kubernetes variable changes them on their way to the process.
 */
export function commandLineJson(value: Value): string {
  if (value instanceof ExactNumber) return value.literal;
  if (isValueList(value)) return `[${value.map(commandLineJson).join(', ')}]`;
  if (isValueMap(value)) {
    const entries = Object.entries(value).map(([key, item]) => `${commandLineJson(key)}: ${commandLineJson(item)}`);
    return `{${entries.join(', ')}}`;
  }
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value).replace(
    /[{$]|[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
