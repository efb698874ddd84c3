import { DpbError, groupBy, normalizePath, quoted, suggest } from '#core';
import type { DbtNode } from '../reshape/layout.js';
import type { ParsedNode } from '../reshape/manifest.js';
import type { ResolvedNodes } from '../reshape/resolved-nodes.js';
import { textsOf } from '../reshape/values.js';

/** Which node reads which. */
export interface NodeGraph {
  readonly nodes: readonly DbtNode[];
  parentsOf(node: DbtNode): readonly DbtNode[];
  childrenOf(node: DbtNode): readonly DbtNode[];
}

export function nodeGraphOf(
  nodes: readonly DbtNode[],
  reads: readonly { child: DbtNode; parent: DbtNode }[],
): NodeGraph {
  const [byChild, byParent] = [groupBy(reads, ({ child }) => child), groupBy(reads, ({ parent }) => parent)];
  return {
    nodes,
    parentsOf: (node) => byChild.get(node)?.map(({ parent }) => parent) ?? [],
    childrenOf: (node) => byParent.get(node)?.map(({ child }) => child) ?? [],
  };
}

const foldersOf = (file: string): string[] =>
  file.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));

/** The values by which each method finds a node. */
const METHODS = new Map<string, (node: ParsedNode) => string[]>([
  ['path', ({ file }) => foldersOf(normalizePath(file))],
  ['tag', ({ config, keys }) => [...textsOf(keys.tags), ...textsOf(config.tags)]],
  ['group', ({ config, keys }) => textsOf(config.group ?? keys.group)],
  ['name', ({ name }) => [name]],
]);

function withRelatives(start: readonly DbtNode[], next: (node: DbtNode) => readonly DbtNode[]): DbtNode[] {
  const reached = new Set(start);
  for (const node of reached) for (const other of next(node)) reached.add(other);
  return [...reached];
}

function selectTerm(nodeGraph: NodeGraph, resolved: ResolvedNodes, term: string): DbtNode[] {
  const [, up, written, text, down] = /^(\+?)(?:(\w+):)?([^+,@*]+)(\+?)$/.exec(term) ?? [];
  const method = written ?? (text?.includes('/') ? 'path' : 'name');
  const valuesOf = METHODS.get(method);
  if (text === undefined || valuesOf === undefined) {
    throw new DpbError(
      `the selector ${quoted(term)} is not understood; use path:, tag:, group: or a model's name, with + before or after, and spaces between several`,
    );
  }
  const value = method === 'path' ? normalizePath(text.replaceAll('\\', '/')).replace(/\/$/, '') : text;
  const valuesAt = (node: DbtNode): string[] =>
    resolved.versionsOf(node).flatMap(({ parsed }) => (parsed ? valuesOf(parsed) : []));
  const found = nodeGraph.nodes.filter((node) => valuesAt(node).includes(value));
  if (found.length === 0) {
    const fix = suggest(value, new Set(nodeGraph.nodes.flatMap(valuesAt)), '`dbt ls` in the project shows what it has');
    throw new DpbError(`the selector ${quoted(term)} selects no model; ${fix}`);
  }
  return [
    ...(up ? withRelatives(found, nodeGraph.parentsOf) : found),
    ...(down ? withRelatives(found, nodeGraph.childrenOf) : []),
  ];
}

/** The nodes that any of a selector's terms finds. */
export function select(nodeGraph: NodeGraph, resolved: ResolvedNodes, selector: string): DbtNode[] {
  return selector
    .trim()
    .split(/\s+/)
    .flatMap((term) => selectTerm(nodeGraph, resolved, term));
}
