import { isDeepStrictEqual } from 'node:util';
import { DpbError, isValueList, isValueMap, type Value } from '#core';

/** The only edits that are made to a hand-written file: one more item for a list, or a key that was absent. */
export type Addition = { readonly path: readonly string[] } & ({ readonly item: Value } | { readonly value: Value });

export function valueAt(value: Value | undefined, path: readonly string[]): Value | undefined {
  return (
    path.reduce((map, key) => (isValueMap(map) && Object.hasOwn(map, key) ? map[key] : undefined), value) ?? undefined
  );
}

function withValue(map: Value | undefined, [key, ...rest]: readonly string[], value: Value): Value {
  if (key === undefined) return value;
  return { ...(isValueMap(map) && map), [key]: withValue(valueAt(map, [key]), rest, value) };
}

function isSameValue(a: Value | undefined, b: Value | undefined): boolean {
  const plain = (value: Value | undefined): unknown => JSON.parse(JSON.stringify(value ?? null));
  return isDeepStrictEqual(plain(a), plain(b));
}

export interface Syntax {
  /** `undefined` for a text that is not a mapping in this syntax. */
  read(text: string): Value | undefined;
  /** `wanted` is the whole content afterwards. `undefined` where the text has another shape than the path expects. */
  add(text: string, addition: Addition, wanted: Value): string | undefined;
}

/** Makes an addition that is not there yet, and proves by reading the result that nothing else has changed. */
export function addTo(syntax: Syntax, file: string, text: string, addition: Addition): string {
  if (text.includes('\r') && !text.includes('\n')) {
    return addTo(syntax, file, text.replaceAll('\r', '\n'), addition).replaceAll('\n', '\r');
  }
  const what = `${JSON.stringify('item' in addition ? addition.item : addition.value)} under '${addition.path.join('.')}'`;
  const refusal = (cause: string): DpbError =>
    new DpbError(`cannot add ${what} to ${file}, so nothing was written: ${cause}`);
  const content = syntax.read(text);
  if (content === undefined) throw refusal('it has a syntax error, or is not a mapping; put that right first');
  const old = valueAt(content, addition.path);
  const items = isValueList(old) ? old : [];
  if ('item' in addition ? items.some((item) => isSameValue(item, addition.item)) : old !== undefined) return text;
  const wanted = withValue(content, addition.path, 'item' in addition ? [...items, addition.item] : addition.value);
  const edited = syntax.add(text, addition, wanted);
  if (edited === undefined) throw refusal('another kind of value is there; put that right first');
  if (isSameValue(syntax.read(edited), wanted)) return edited;
  throw refusal('that would change another key too, as happens where an anchor shares a value; add it by hand');
}
