import type { Run } from './run.js';
import { fail, Instance, Uncertain, type Value } from './values.js';

const ESCAPES = new Map(Object.entries({ '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' }));

function floatText(value: number): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) fail('makes a number that is too large');
  if (size !== 0 && (size < 1e-4 || size >= 1e16)) return value.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
  return Number.isInteger(value) ? `${Object.is(value, -0) ? '-0' : value}.0` : String(value);
}

function quotedText(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[\\\n\r\t]/g, (mark) => ESCAPES.get(mark) ?? mark);
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

/** An uncertain value's default, as far as the run agrees with it. */
export function settled(run: Run, given: Value): Value {
  const value = run.known(given);
  return value instanceof Uncertain && value.fallback && run.holds(value.fallback) ? value.fallback.value : value;
}

export function joined(run: Run, parts: readonly string[], separator: string): string {
  run.allow(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return parts.join(separator);
}

/** Python's `repr`. */
export function repr(run: Run, given: Value): string {
  const value = settled(run, given);
  if (typeof value === 'string') return quotedText(value);
  if (value === undefined) return 'Undefined';
  if (!Array.isArray(value) && !(value instanceof Map)) return textOf(run, value);
  run.enter();
  const items = Array.isArray(value)
    ? value.map((item) => repr(run, item))
    : [...value].map(([key, item]) => `${repr(run, key)}: ${repr(run, item)}`);
  run.leave();
  run.spend(items.length);
  const inner = joined(run, items, ', ');
  if (value instanceof Map) return `{${inner}}`;
  return Object.isFrozen(value) ? `(${inner}${items.length === 1 ? ',' : ''})` : `[${inner}]`;
}

/** Python's `str`. */
export function textOf(run: Run, given: Value): string {
  if (typeof given === 'string') return given;
  const value = settled(run, given);
  if (value === undefined) return '';
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return floatText(value);
  if (value instanceof Uncertain) return run.mark(value);
  if (value instanceof Instance) return value.traits.text ?? run.mark(run.fresh('an object'));
  if (typeof value === 'function') return run.mark(run.fresh('a macro that is not called'));
  return typeof value === 'object' ? repr(run, value) : String(value);
}

/** Python's `%` for text. */
export function percentFormat(run: Run, pattern: string, values: Value): string {
  const rest = Array.isArray(values) && Object.isFrozen(values) ? [...values] : [values];
  const parts = pattern.split(/(%(?:\(\w+\))?.?)/s).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part === '%%') return '%';
    const [, name, kind] = /^%(?:\((\w+)\))?([sd])$/.exec(part) ?? fail(`uses the format ${part}`);
    const value = name !== undefined && values instanceof Map ? values.get(name) : rest.shift();
    return textOf(run, kind === 'd' && typeof value === 'number' ? BigInt(Math.trunc(value)) : value);
  });
  return joined(run, parts, '');
}
