import {
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  Scalar,
  visit,
  YAMLMap,
} from 'yaml';
import { DpbError, formatProblem, parseYaml, type ValueMap } from '#core';

const MOST_ALIASES = 100_000;
/** In the failsafe schema every scalar is text, so `no` and `01067` are written back as they were typed. */
const AS_TYPED = { schema: 'failsafe', uniqueKeys: false } as const;

export const keyOf = ({ key }: Pair): string => String(isScalar(key) ? key.value : key);

export function mapsIn(list: unknown): YAMLMap[] {
  return isSeq(list) ? list.items.filter((item) => isMap(item)) : [];
}

export function textAt(map: YAMLMap, key: string): string | undefined {
  const value = map.get(key);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Spells out aliases and merge keys, so that any part can be edited or moved without the rest. */
function expand(path: string, document: Document): void {
  const anchors = new Map<string, Node>();
  let aliases = 0;
  visit(document, {
    Node: (_, node, parents) => {
      if (!isAlias(node)) {
        if (node.anchor) anchors.set(node.anchor, node);
        node.anchor = undefined;
        return undefined;
      }
      const shared = anchors.get(node.source);
      if (shared === undefined || parents.includes(shared)) throw new DpbError(`${path}: put *${node.source} right`);
      visit(shared, {
        Node: () => {
          aliases += 1;
        },
      });
      if (aliases > MOST_ALIASES) throw new DpbError(`${path} repeats too much through aliases; split it`);
      return shared.clone() as Node;
    },
  });
  const merged = (map: YAMLMap): Pair[] => {
    const shared = map.items.flatMap((pair) =>
      keyOf(pair) !== '<<' ? [] : isMap(pair.value) ? [pair.value] : mapsIn(pair.value),
    );
    const pairs = [...shared.toReversed().flatMap(merged), ...map.items.filter((pair) => keyOf(pair) !== '<<')];
    // As in dbt, the last of two equal keys wins.
    return [...new Map(pairs.map((pair) => [keyOf(pair), pair])).values()];
  };
  visit(document, {
    Map: (_, map) => {
      map.items = merged(map);
    },
    // The comment above a list's first item belongs to that item, like those above the others.
    Seq: (_, list) => {
      const [first] = list.items;
      if (list.commentBefore && isMap(first) && !first.commentBefore)
        [first.commentBefore, list.commentBefore] = [list.commentBefore, undefined];
    },
  });
}

/** A hand-written YAML file whose parts can be edited, removed and moved, with their comments. */
export class YamlFile {
  readonly root: YAMLMap;
  private readonly document: Document;
  private readonly pristine: string;

  constructor(
    readonly path: string,
    private readonly original: string,
  ) {
    this.document = parseDocument(original, AS_TYPED);
    const [error] = this.document.errors;
    if (error)
      throw new DpbError(`${path}:${error.linePos?.[0].line ?? 1}: ${error.message.replace(/ at line.*/s, '')}`);
    expand(path, this.document);
    this.root = isMap(this.document.contents) ? this.document.contents : new YAMLMap(this.document.schema);
    this.pristine = this.render(this.root);
  }

  /** The file with this content. It is the very text that was read while nothing has changed. */
  text(root: YAMLMap = this.root): string {
    const rendered = this.render(root);
    if (rendered === this.pristine) return this.original;
    return this.original.includes('\r\n') ? rendered.replace(/\r?\n/g, '\r\n') : rendered;
  }

  /** The comments that belong to no item of a list. */
  ownComments(): string[] {
    const { commentBefore, comment } = this.document;
    return [commentBefore, ...this.root.items.flatMap(({ key }) => commentsIn(key)), comment].flatMap(
      (text) => text ?? [],
    );
  }

  private render(root: YAMLMap): string {
    this.document.contents = root;
    const indentSeq = !/^\w+:\s*\n- /m.test(this.original);
    return this.document.toString({ lineWidth: 0, indentSeq, flowCollectionPadding: /\{ \w+:/.test(this.original) });
  }
}

export function commentsIn(part: unknown): string[] {
  const comments: string[] = [];
  if (isNode(part))
    visit(part, {
      Node: (_, node) => void comments.push(...[node.commentBefore, node.comment].flatMap((text) => text ?? [])),
    });
  return comments;
}

/** What dbt reads in a map: to dbt, a plain `no` is false. */
export function dbtValue(map: YAMLMap): ValueMap {
  const document = new Document(undefined, AS_TYPED);
  document.contents = map.clone() as YAMLMap;
  visit(document, {
    Scalar: (place, scalar) => {
      if (place === 'key' || scalar.type !== Scalar.PLAIN) return;
      if (/^(?:yes|Yes|YES|on|On|ON)$/.test(String(scalar.value))) scalar.value = 'true';
      if (/^(?:no|No|NO|off|Off|OFF)$/.test(String(scalar.value))) scalar.value = 'false';
    },
  });
  const read = parseYaml(textAt(map, 'name') ?? 'properties', Buffer.from(document.toString({ lineWidth: 0 })));
  if ('problem' in read) throw new DpbError(formatProblem(read.problem));
  return read.value;
}

/** The map under some keys, which is added where it is missing. */
export function mapAt(map: YAMLMap, ...keys: readonly string[]): YAMLMap {
  return keys.reduce((parent, key) => {
    const found = parent.get(key, true);
    if (isMap(found)) return found as YAMLMap;
    const added = new YAMLMap();
    parent.delete(key);
    parent.set(new Scalar(key), added);
    return added;
  }, map);
}
