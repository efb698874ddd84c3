import { isDeepStrictEqual } from 'node:util';
import type * as Yaml from 'yaml';
import { yamlPackage } from '#core';

function parse(text: string): Yaml.Document.Parsed {
  return yamlPackage().parseDocument(text, { merge: true, compat: 'yaml-1.1' });
}

function contentOf(text: string): object | undefined {
  const document = parse(text);
  return document.errors.length > 0 ? undefined : document.toJS({ maxAliasCount: -1 });
}

/** Sets the list in a document and writes that anew. Entries that stay keep their quotes, and every comment stays. */
function rewritten(text: string, key: string, entries: readonly string[]): string {
  const { isScalar, isSeq, YAMLSeq } = yamlPackage();
  const document = parse(text);
  const old = document.get(key, true);
  const list = isSeq(old) ? old : new YAMLSeq();
  const unused = new Map(list.items.filter(isScalar).map((item) => [String(item.value), item]));
  if (list.items.length === 0) list.flow = false;
  list.items = entries.map((entry) => {
    const item = unused.get(entry) ?? document.createNode(entry);
    unused.delete(entry);
    return item;
  });
  const dropped = [...unused.values(), ...(isScalar(old) ? [old] : [])];
  const comments = [list.commentBefore, ...dropped.flatMap((item) => [item.commentBefore, item.comment])];
  list.commentBefore = comments.filter(Boolean).join('\n') || null;
  document.set(key, list);
  const indent = /^( *)- /m.exec(text)?.[1]?.length ?? 2;
  return document.toString({
    indent: indent || 2,
    indentSeq: indent > 0,
    lineWidth: 120,
    flowCollectionPadding: false,
  });
}

/** Rewrites only the lines of the key, or adds some at the end. */
function rewrittenInPlace(text: string, key: string, entries: readonly string[]): string {
  const { isMap, isScalar } = yamlPackage();
  const { contents } = parse(text);
  const pair = isMap(contents)
    ? contents.items.find((item) => isScalar(item.key) && item.key.value === key)
    : undefined;
  if (!pair) return text + rewritten('', key, entries);
  const start = pair.key.range[0];
  const end = text.indexOf('\n', (pair.value ?? pair.key).range[1] - 1) + 1;
  return text.slice(0, start) + rewritten(text.slice(start, end), key, entries) + text.slice(end);
}

/** A YAML file with one top-level key set to a list; `undefined` where that would change anything else. */
export function withList(file: string, key: string, entries: readonly string[]): string | undefined {
  const lineEnd = /\r\n?|\n/.exec(file)?.[0] ?? '\n';
  const text = file.replace(/\r\n?/g, '\n').replace(/(?<!\n)$/, '\n');
  const expected = { ...contentOf(text), [key]: entries };
  // An unusual layout, such as a file that is one flow map, cannot be edited in place.
  for (const edit of [rewrittenInPlace, rewritten]) {
    try {
      const edited = edit(text, key, entries);
      if (!isDeepStrictEqual(contentOf(edited), expected)) continue;
      return edited.replaceAll('\n', lineEnd);
    } catch {
      // The library refuses to write lines that are not a document by themselves, or that lost an anchor.
    }
  }
  return undefined;
}
