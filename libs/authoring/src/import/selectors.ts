import { DpbError, groupBy, normalizePath, quoted, suggest } from '#core';
import type { Facts } from '../reshape/facts.js';
import type { DbtNode } from '../reshape/layout.js';
import type { ParsedNode } from '../reshape/manifest.js';
import { textsOf } from '../reshape/values.js';

/** Which node reads which. */
export interface Family {
  readonly nodes: readonly DbtNode[];
  parentsOf(node: DbtNode): readonly DbtNode[];
  childrenOf(node: DbtNode): readonly DbtNode[];
}

export function familyOf(nodes: readonly DbtNode[], reads: readonly { child: DbtNode; parent: DbtNode }[]): Family {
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

function selectTerm(family: Family, facts: Facts, term: string): DbtNode[] {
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
    facts.variantsOf(node).flatMap(({ parsed }) => (parsed ? valuesOf(parsed) : []));
  const found = family.nodes.filter((node) => valuesAt(node).includes(value));
  if (found.length === 0) {
    const fix = suggest(value, new Set(family.nodes.flatMap(valuesAt)), '`dbt ls` in the project shows what it has');
    throw new DpbError(`the selector ${quoted(term)} selects no model; ${fix}`);
  }
  return [
    ...(up ? withRelatives(found, family.parentsOf) : found),
    ...(down ? withRelatives(found, family.childrenOf) : []),
  ];
}

/** The nodes that any of a selector's terms finds. */
export function select(family: Family, facts: Facts, selector: string): DbtNode[] {
  return selector
    .trim()
    .split(/\s+/)
    .flatMap((term) => selectTerm(family, facts, term));
}
