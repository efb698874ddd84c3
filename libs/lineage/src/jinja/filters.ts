import { item, pairsOf } from './members.js';
import { binary, equals, isOpaque, order } from './operators.js';
import type { Run } from './run.js';
import { passes } from './tests.js';
import { joined, percentFormat, textOf } from './text.js';
import { capitalized, type Method, replaced, stripped, taking } from './text-methods.js';
import { certain, isPlain, isTrue, itemsOf, lifted } from './uncertainty.js';
import { asDict, asInteger, asText, isNumeric, type Named, NO_NAMED, tuple, type Value } from './values.js';

type Filter = Method<Value>;

function onText(names: readonly string[], apply: (run: Run, text: string, ...args: Value[]) => Value): Filter {
  return taking(names, (run, value, ...args) => {
    const text = textOf(run, value);
    run.allow(text.length);
    return apply(run, text, ...args);
  });
}

function pick(run: Run, value: Value, path: Value): Value {
  if (path === undefined || path === null) return value;
  const keys =
    typeof path === 'string' ? path.split('.').map((key) => (/^\d+$/.test(key) ? BigInt(key) : key)) : [path];
  return keys.reduce<Value>((of, key) => item(run, of, key), value);
}

function sortKey(run: Run, value: Value, keepsCase: Value, path: Value): Value {
  const key = certain(run, pick(run, value, path));
  return typeof key === 'string' && !isTrue(run, keepsCase) ? key.toLowerCase() : key;
}

function sorted(run: Run, items: Value, reverse: Value, keepsCase: Value, path: Value): Value[] {
  const direction = isTrue(run, reverse) ? -1 : 1;
  const key = (value: Value): Value => sortKey(run, value, keepsCase, path);
  return itemsOf(run, items).sort((a, b) => direction * order(run, key(a), key(b)));
}

function selecting(wanted: boolean, byAttribute: boolean): Filter {
  return (run, items, args) => {
    const [path, test, other] = byAttribute ? args : [undefined, ...args];
    return itemsOf(run, items).filter((one) => {
      const value = pick(run, one, path);
      return (test === undefined ? isTrue(run, value) : passes(run, asText(test), value, other)) === wanted;
    });
  };
}

function numberIn(value: Value): number | undefined {
  const isNumber = typeof value === 'string' && /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d{1,2})?$/i.test(value.trim());
  return (isNumber || isNumeric(value)) && Number.isFinite(Number(value)) ? Number(value) : undefined;
}

const length = taking<Value>([], (run, value) =>
  BigInt(Array.isArray(value) ? value.length : itemsOf(run, value).length),
);
const unchanged: Filter = (_run, value) => value;
const orElse = taking<Value>(['default_value', 'boolean'], (run, value, otherwise = '', ifFalse) =>
  passes(run, 'undefined', value, undefined) || (isTrue(run, ifFalse) && !isTrue(run, value)) ? otherwise : value,
);

/** These see an uncertain value as it is. dbt's `as_` filters do nothing in SQL. */
const PASSING = new Map<string, Filter>(
  Object.entries({
    default: orElse,
    d: orElse,
    as_bool: unchanged,
    as_text: unchanged,
    as_number: unchanged,
    as_native: unchanged,
    safe: unchanged,
  }),
);

/** These leave the rest of a text known when a part of it is uncertain. */
const TEXT_FILTERS = new Map<string, Filter>(
  Object.entries({
    string: onText([], (_run, text) => text),
    trim: onText(['chars'], (_run, text, characters) => stripped(text, characters, 'both')),
    indent: onText(['width', 'first', 'blank'], (run, text, width = 4n, first, blank) => {
      const indent = typeof width === 'string' ? width : asText(binary(run, '*', ' ', width));
      const isIndented = (line: string, index: number): boolean =>
        index === 0 ? isTrue(run, first) : line !== '' || isTrue(run, blank);
      const lines = text.split('\n').map((line, index) => (isIndented(line, index) ? indent + line : line));
      return joined(run, lines, '\n');
    }),
  }),
);

const FILTERS = new Map<string, Filter>(
  Object.entries({
    lower: onText([], (_run, text) => text.toLowerCase()),
    upper: onText([], (_run, text) => text.toUpperCase()),
    capitalize: onText([], (_run, text) => capitalized(text)),
    title: onText([], (_run, text) => text.replace(/[^-\s({[<]+/g, capitalized)),
    replace: onText(['old', 'new', 'count'], (run, text, old, next, count) =>
      replaced(run, text, textOf(run, old), textOf(run, next), count),
    ),
    format: (run, text, args, named) =>
      percentFormat(run, textOf(run, text), named.size > 0 ? new Map(named) : tuple([...args])),
    length,
    count: length,
    list: taking([], itemsOf),
    items: taking([], (run, dict) => itemsOf(run, dict === undefined ? dict : pairsOf(asDict(dict)))),
    first: taking([], (run, items) => itemsOf(run, items)[0]),
    last: taking([], (run, items) => itemsOf(run, items).at(-1)),
    reverse: taking([], (run, value) => {
      const items = itemsOf(run, value).reverse();
      return typeof value === 'string' ? items.join('') : items;
    }),
    join: taking(['d', 'attribute'], (run, items, separator, path) => {
      const parts = itemsOf(run, items).map((one) => textOf(run, pick(run, one, path)));
      return joined(run, parts, textOf(run, separator));
    }),
    sort: taking(['reverse', 'case_sensitive', 'attribute'], sorted),
    dictsort: taking([], (run, dict) => sorted(run, pairsOf(asDict(dict)), false, false, 0n)),
    min: taking(
      ['case_sensitive', 'attribute'],
      (run, items, keepsCase, path) => sorted(run, items, false, keepsCase, path)[0],
    ),
    max: taking(
      ['case_sensitive', 'attribute'],
      (run, items, keepsCase, path) => sorted(run, items, true, keepsCase, path)[0],
    ),
    unique: taking(['case_sensitive', 'attribute'], (run, given, keepsCase, path) => {
      const items = itemsOf(run, given);
      const keys = items.map((one) => sortKey(run, one, keepsCase, path));
      return items.filter((_one, index) => keys.findIndex((key) => equals(run, key, keys[index])) === index);
    }),
    sum: taking(['attribute', 'start'], (run, items, path, start = 0n) =>
      itemsOf(run, items).reduce<Value>((sum, one) => binary(run, '+', sum, pick(run, one, path)), start),
    ),
    map: (run, items, [name, ...args], named) =>
      itemsOf(run, items).map((one) => {
        if (name !== undefined) return applyFilter(run, asText(name), one, args, named);
        const value = pick(run, one, named.get('attribute'));
        return value === undefined ? named.get('default') : value;
      }),
    select: selecting(true, false),
    reject: selecting(false, false),
    selectattr: selecting(true, true),
    rejectattr: selecting(false, true),
    attr: taking(['name'], (run, value, name) => (value instanceof Map ? undefined : item(run, value, name))),
    abs: taking([], (run, value) => binary(run, '*', order(run, value, 0n) < 0 ? -1n : 1n, value)),
    int: taking(['default'], (_run, value, otherwise = 0n) => {
      if (typeof value === 'bigint') return value;
      if (typeof value === 'string' && /^-?\d{1,100}$/.test(value)) return BigInt(value);
      const number = numberIn(value);
      return number === undefined ? otherwise : BigInt(Math.trunc(number));
    }),
    float: taking(['default'], (_run, value, otherwise = 0) => numberIn(value) ?? otherwise),
    batch: taking(['linecount'], (run, given, count) => {
      const [items, size] = [itemsOf(run, given), Math.max(1, asInteger(count))];
      return items.flatMap((_one, index) => (index % size === 0 ? [items.slice(index, index + size)] : []));
    }),
  } satisfies Record<string, Filter>),
);

export function applyFilter(
  run: Run,
  name: string,
  value: Value,
  args: readonly Value[],
  named: Named = NO_NAMED,
): Value {
  const direct =
    PASSING.get(name) ?? (typeof value === 'string' && isOpaque(run, value) ? TEXT_FILTERS.get(name) : undefined);
  if (direct) return direct(run, value, args, named);
  const filter = TEXT_FILTERS.get(name) ?? FILTERS.get(name);
  if (filter === undefined) return run.fresh(`the filter ${name}`);
  if (named.size === 0 && isPlain(run, value) && args.every((one) => isPlain(run, one)))
    return filter(run, value, args, named);
  const names = [...named.keys()];
  return lifted(run, `|${name}${names}`, [value, ...args, ...named.values()], ([self, ...rest]) =>
    filter(run, self, rest.slice(0, args.length), new Map(names.map((key, index) => [key, rest[args.length + index]]))),
  );
}
