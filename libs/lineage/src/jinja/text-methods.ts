import type { Run } from './run.js';
import { joined, textOf } from './text.js';
import { itemsOf } from './uncertainty.js';
import { asInteger, asText, bind, fail, type Named, type Value } from './values.js';

export type Method<T> = (run: Run, self: T, args: readonly Value[], named: Named) => Value;

/** A method that takes these parameters and no others. */
export function taking<T>(names: readonly string[], apply: (run: Run, self: T, ...args: Value[]) => Value): Method<T> {
  return (run, self, args, named) => apply(run, self, ...bind(names, args, named));
}

export function stripped(text: string, characters: Value, sides: 'left' | 'right' | 'both'): string {
  const strips = characters === undefined || characters === null ? undefined : new Set(asText(characters));
  const isStripped = (index: number): boolean => strips?.has(text.charAt(index)) ?? /\s/.test(text.charAt(index));
  let [start, end] = [0, text.length];
  while (sides !== 'right' && start < end && isStripped(start)) start += 1;
  while (sides !== 'left' && end > start && isStripped(end - 1)) end -= 1;
  return text.slice(start, end);
}

export function replaced(run: Run, text: string, old: string, replacement: string, count: Value): string {
  const parts = old === '' ? ['', ...text, ''] : text.split(old);
  run.spend(parts.length);
  const kept = count === undefined || count === null || asInteger(count) < 0 ? parts.length : asInteger(count) + 1;
  return joined(run, [joined(run, parts.slice(0, kept), replacement), ...parts.slice(kept)], old);
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1).toLowerCase();
}

function split(run: Run, text: string, separator: Value, most: Value, fromRight: boolean): Value[] {
  const limit = most === undefined ? -1 : asInteger(most);
  if (separator === undefined || separator === null) {
    return limit < 0 ? (text.match(/\S+/g) ?? []) : fail('splits on spaces with a limit');
  }
  const between = asText(separator);
  const parts = text.split(between);
  run.spend(parts.length);
  if (limit < 0 || limit >= parts.length - 1) return parts;
  const cut = parts.length - limit;
  return fromRight
    ? [parts.slice(0, cut).join(between), ...parts.slice(cut)]
    : [...parts.slice(0, limit), parts.slice(limit).join(between)];
}

function format(run: Run, pattern: string, args: readonly Value[], named: Named): string {
  const rest = [...args];
  const parts = pattern.split(/(\{\{|\}\}|\{[^{}]*\})/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part === '{{' || part === '}}') return part.charAt(0);
    const field = /^\{(\w*)\}$/.exec(part)?.[1] ?? fail(`uses the format ${part}`);
    if (field === '') return textOf(run, rest.shift());
    return textOf(run, /^\d+$/.test(field) ? args[Number(field)] : named.get(field));
  });
  return joined(run, parts, '');
}

function padded(side: 'padStart' | 'padEnd'): Method<string> {
  return taking(['width', 'fill'], (run, text, width, fill = ' ') => {
    run.allow(Math.max(0, asInteger(width)));
    return text[side](asInteger(width), asText(fill));
  });
}

function anyOf(test: 'startsWith' | 'endsWith'): Method<string> {
  return taking(['part'], (_run, text, part) => [part].flat().some((one) => text[test](asText(one))));
}

function matching(pattern: RegExp): Method<string> {
  return taking([], (_run, text) => pattern.test(text));
}

export const TEXT_METHODS = new Map<string, Method<string>>(
  Object.entries({
    lower: taking([], (_run, text) => text.toLowerCase()),
    casefold: taking([], (_run, text) => text.toLowerCase()),
    upper: taking([], (_run, text) => text.toUpperCase()),
    capitalize: taking([], (_run, text) => capitalized(text)),
    title: taking([], (_run, text) => text.replace(/\p{L}+/gu, capitalized)),
    strip: taking(['characters'], (_run, text, characters) => stripped(text, characters, 'both')),
    lstrip: taking(['characters'], (_run, text, characters) => stripped(text, characters, 'left')),
    rstrip: taking(['characters'], (_run, text, characters) => stripped(text, characters, 'right')),
    removeprefix: taking(['part'], (_run, text, part) =>
      text.slice(text.startsWith(asText(part)) ? asText(part).length : 0),
    ),
    removesuffix: taking(['part'], (_run, text, part) =>
      text.slice(0, text.length - (text.endsWith(asText(part)) ? asText(part).length : 0)),
    ),
    replace: taking(['old', 'new', 'count'], (run, text, old, next, count) =>
      replaced(run, text, asText(old), asText(next), count),
    ),
    split: taking(['sep', 'maxsplit'], (run, text, separator, most) => split(run, text, separator, most, false)),
    rsplit: taking(['sep', 'maxsplit'], (run, text, separator, most) => split(run, text, separator, most, true)),
    splitlines: taking([], (_run, text) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))),
    join: taking(['items'], (run, text, items) =>
      joined(
        run,
        itemsOf(run, items).map((item) => textOf(run, item)),
        text,
      ),
    ),
    format,
    startswith: anyOf('startsWith'),
    endswith: anyOf('endsWith'),
    find: taking(['part'], (_run, text, part) => BigInt(text.indexOf(asText(part)))),
    rfind: taking(['part'], (_run, text, part) => BigInt(text.lastIndexOf(asText(part)))),
    count: taking(['part'], (_run, text, part) =>
      BigInt(part === '' ? text.length + 1 : text.split(asText(part)).length - 1),
    ),
    ljust: padded('padEnd'),
    rjust: padded('padStart'),
    zfill: taking(['width'], (run, text, width) => {
      const sign = /^[-+]?/.exec(text)?.[0] ?? '';
      run.allow(Math.max(0, asInteger(width)));
      return sign + text.slice(sign.length).padStart(asInteger(width) - sign.length, '0');
    }),
    isdigit: matching(/^\d+$/),
    isnumeric: matching(/^\p{N}+$/u),
    isalpha: matching(/^\p{L}+$/u),
    isalnum: matching(/^[\p{L}\p{N}]+$/u),
  } satisfies Record<string, Method<string>>),
);
