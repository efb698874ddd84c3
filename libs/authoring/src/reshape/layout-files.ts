import { isSeq, Pair, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import { DpbError, groupBy, joinPath, type RootSettings } from '#core';
import { keyOf, mapsIn } from '../edit/yaml-file.js';
import { type Entry, type Layout, NO_PRODUCT, type Part } from './layout.js';

const GENERATED_PROPERTIES = ['_group', '_sources', '_private'];

export function fileOf(root: RootSettings, { owner, path }: Part): string {
  return owner === NO_PRODUCT ? path : joinPath(root.productsDir.value, `${owner}/${path}`);
}

/** The entries in the frame of the file that they came from, or that was in this place before. */
function propertiesText(path: string, entries: readonly [Entry, ...Entry[]]): string {
  const { file } = entries.find((entry) => entry.file.path === path) ?? entries[0];
  const bySection = groupBy(
    entries.toSorted((a, b) => Number(b.file === file) - Number(a.file === file)),
    ({ section }) => section,
  );
  const listOf = (section: string, old?: unknown): YAMLSeq => {
    const items = bySection.get(section)?.map(({ map }) => map);
    bySection.delete(section);
    return Object.assign(new YAMLSeq(), old, { items });
  };
  const kept = file.root.items.flatMap((pair) => {
    if (bySection.has(keyOf(pair)))
      return [new Pair(pair.key, listOf(keyOf(pair), isSeq(pair.value) ? pair.value : undefined))];
    return mapsIn(pair.value).length > 0 && keyOf(pair) !== 'anchors' ? [] : [pair];
  });
  const added = [...bySection.keys()].map((section) => new Pair(new Scalar(section), listOf(section)));
  return file.text(Object.assign(new YAMLMap(), file.root, { items: [...kept, ...added] }));
}

/** The text of each file that the parts make up, by its path in the repo. */
export function filesOf(root: RootSettings, { code, entries, tables, nodes }: Layout): Map<string, string> {
  const generated = new Set(
    [...nodes.values()].flatMap(({ table, name }) => (table ? [`${table.owner}/${name}`] : [])),
  );
  const placeOf = ({ owner, path }: Part): string => {
    const stem = /^models\/([^/]+)\.yml$/.exec(path)?.[1] ?? '';
    const isTaken = owner !== NO_PRODUCT && (GENERATED_PROPERTIES.includes(stem) || generated.has(`${owner}/${stem}`));
    return fileOf(root, { owner, path: isTaken ? `models/${stem}_properties.yml` : path });
  };
  const files = new Map<string, string>();
  for (const [path, pieces] of groupBy(code, placeOf)) files.set(path, pieces.map(({ text }) => text).join(''));
  for (const [path, [first, ...more]] of groupBy(entries, placeOf))
    if (first) files.set(path, propertiesText(path, [first, ...more]));
  for (const table of tables) {
    const path = fileOf(root, table);
    if (files.has(path)) throw new DpbError(`${table.owner} has a table file ${path} already; rename one of the two`);
    files.set(path, table.file.text());
  }
  return files;
}
