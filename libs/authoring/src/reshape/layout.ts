import { posix } from 'node:path';
import type { YAMLMap } from 'yaml';
import type { ValueMap } from '#core';
import { jinjaTags } from '#integrations';
import { keyOf, mapsIn, textAt, YamlFile } from '../edit/yaml-file.js';
import { literalCalls, type Template, templatesIn } from './calls.js';

// A dbt project's files in memory, cut into the parts that can change hands. Import and move both give parts new
// owners, and leave the rest to `mend`.

/** The owner of what is in no product. Its paths start at the repo's root. */
export const NO_PRODUCT = '';

export interface Part {
  /** A product's folder. */
  owner: string;
  /** Below the owner's folder. */
  path: string;
}

/** A file, or one macro or snapshot of a file that holds several. */
export interface Code extends Part, Template {
  readonly kind: 'model' | 'seed' | 'snapshot' | 'test' | 'macro' | 'other';
  name: string;
}

/** An item of a list such as `models:` in a properties file. */
export interface Entry extends Part {
  readonly section: string;
  readonly map: YAMLMap;
  readonly file: YamlFile;
}

export interface TableFile extends Part {
  readonly name: string;
  /** `undefined` for a table of a source port. */
  port: string | undefined;
  readonly file: YamlFile;
}

/** What a call can name. A `table` is one that dbt does not build. */
export interface DbtNode {
  readonly kind: 'model' | 'seed' | 'snapshot' | 'table';
  name: string;
  readonly files: Code[];
  entry: Entry | undefined;
  table: TableFile | undefined;
  /** The items of a model's `versions`. */
  readonly versions: readonly YAMLMap[];
  /** Its unit tests and semantic models. */
  readonly attached: Entry[];
}

export interface Layout {
  projectName: string;
  /** The keys of `dbt_project.yml`. */
  project: ValueMap;
  projectFile: YamlFile;
  code: Code[];
  entries: Entry[];
  readonly tables: TableFile[];
  readonly nodes: Map<string, DbtNode>;
  /** The tables that `source()` can name, as `schema.table`. */
  readonly sources: Map<string, DbtNode>;
}

export const nameOf = ({ map }: Entry): string => textAt(map, 'name') ?? '';

export function partsOf({ files, entry, table, attached }: DbtNode): Part[] {
  return [...files, ...(entry ? [entry] : []), ...(table ? [table] : []), ...attached];
}

export const ownerOf = (node: DbtNode): string => partsOf(node)[0]?.owner ?? NO_PRODUCT;

export function handOver(node: DbtNode, owner: string): void {
  for (const part of partsOf(node)) part.owner = owner;
}

export function newNode(kind: DbtNode['kind'], name: string, entry?: Entry): DbtNode {
  return { kind, name, files: [], entry, table: undefined, versions: mapsIn(entry?.map.get('versions')), attached: [] };
}

/** Cuts a text before each macro or snapshot but the first. Joined again, the pieces are the text. */
function blocksOf(text: string): { name: string; text: string }[] {
  const blocks: { name: string; start: number }[] = [];
  let lastEnd = 0;
  for (const tag of jinjaTags(text)) {
    const [, end, kind, name = ''] =
      /^\{%[-+]?\s*(end)?(macro|test|materialization|snapshot)\b\s*(\w*)/.exec(tag.text) ?? [];
    if (end)
      lastEnd =
        tag.start + tag.text.length + (/^[ \t]*\r?\n/.exec(text.slice(tag.start + tag.text.length))?.[0].length ?? 0);
    else if (kind)
      blocks.push({ name: kind === 'macro' || kind === 'snapshot' ? name : `${kind}_${name}`, start: lastEnd });
  }
  return blocks.map(({ name, start }, index) => ({ name, text: text.slice(start, blocks[index + 1]?.start) }));
}

/** `folder` is the kind of dbt folder that the file is in. */
export function addFile(layout: Layout, folder: Code['kind'], place: Part, origin: string, text: string): void {
  const { name, ext } = posix.parse(place.path);
  const extension = ext.toLowerCase();
  if (/^\.ya?ml$/.test(extension)) {
    const file = new YamlFile(origin, text);
    for (const pair of file.root.items) {
      if (keyOf(pair) === 'anchors') continue;
      layout.entries.push(...mapsIn(pair.value).map((map) => ({ ...place, section: keyOf(pair), map, file })));
    }
    return;
  }
  const isPython = folder === 'model' && extension === '.py';
  const isCode =
    (isPython || extension === (folder === 'seed' ? '.csv' : '.sql')) && !/^tests\/fixtures\//.test(place.path);
  const blocks = isCode && (folder === 'macro' || folder === 'snapshot') ? blocksOf(text) : [{ name, text }];
  const kind = isCode && blocks.length > 0 ? folder : 'other';
  layout.code.push(
    ...(blocks.length > 0 ? blocks : [{ name, text }]).map((block) => ({ ...place, ...block, kind, isPython })),
  );
}

/** Finds the models, seeds and snapshots among the parts for which `counts` holds. */
export function findNodes(layout: Layout, counts: (part: Part) => boolean): void {
  const { nodes } = layout;
  const entries = layout.entries.filter(counts);
  const declared = new Map(entries.map((entry) => [`${entry.section} ${nameOf(entry)}`, entry]));
  const versioned = new Map<string, string>();
  for (const entry of entries) {
    const name = nameOf(entry);
    if (entry.section === 'snapshots' && entry.map.has('relation')) nodes.set(name, newNode('snapshot', name, entry));
    for (const version of entry.section === 'models' ? mapsIn(entry.map.get('versions')) : [])
      versioned.set(textAt(version, 'defined_in') ?? `${name}_v${textAt(version, 'v')}`, name);
  }
  for (const file of layout.code.filter(counts)) {
    if (file.kind !== 'model' && file.kind !== 'seed' && file.kind !== 'snapshot') continue;
    const name = versioned.get(file.name) ?? file.name;
    // dbt also accepts the properties of a seed or snapshot under `models`.
    const node =
      nodes.get(name) ??
      newNode(file.kind, name, declared.get(`${file.kind}s ${name}`) ?? declared.get(`models ${name}`));
    node.files.push(file);
    nodes.set(name, node);
  }
  for (const entry of entries) {
    if (entry.section !== 'unit_tests' && entry.section !== 'semantic_models') continue;
    const [call] = templatesIn(entry.map.get('model', true)).flatMap(literalCalls);
    nodes.get(call?.names.at(-1) ?? textAt(entry.map, 'model') ?? '')?.attached.push(entry);
  }
}
