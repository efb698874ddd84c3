import { isValueList, isValueMap, type Value } from '#core';

/** The start of a tag; the line ends that Jinja would change or drop; and a brace that would join their escape. */
const SPECIAL = /\{(?=[{%#\r]|\n$)|\r|\n$/g;
const ANY_MARK = /\{[{%#]|[#%}]\}/;

/** A template that renders as exactly this text. */
export function jinjaText(text: string): string {
  return text.replace(SPECIAL, (mark) => `{{ ${JSON.stringify(mark)} }}`);
}

/** A string literal inside a tag. Jinja reads JSON's escapes. */
export function jinjaString(text: string): string {
  return /^[\w ./-]*$/.test(text) ? `'${text}'` : JSON.stringify(text);
}

/** dbt does not render a description without Jinja marks, so its final line end needs no escape. */
export function jinjaDescription(text: string): string {
  return ANY_MARK.test(text) ? jinjaText(text) : text;
}

/** dbt also evaluates a test's argument that looks like a call of `ref`, `source`, `doc`, `var` or `env_var`. */
export function jinjaTestArgument(text: string): string {
  return (/^\W*(?:ref|source|doc|var|env_var)\W*\(/.test(text) ? '{{ "" }}' : '') + jinjaText(text);
}

/** Escapes each text in a value that is `depth` keys below its model or table. */
export function jinjaValue(value: Value, depth: number): Value {
  if (typeof value === 'string') return jinjaText(value);
  if (isValueList(value)) return value.map((item) => jinjaValue(item, depth + 1));
  if (!isValueMap(value)) return value;
  // dbt never renders a text whose fifth key is `description`.
  const isSkipped = (key: string, item: Value): boolean =>
    depth === 4 && key === 'description' && typeof item === 'string';
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, isSkipped(key, item) ? item : jinjaValue(item, depth + 1)]),
  );
}
