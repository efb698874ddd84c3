import type { Repo } from '#core';
import type { Analysis } from './analysis.js';
import { mentionedIn } from './mentions.js';
import { type DbtNode, relationName } from './nodes.js';
import { knownTable } from './tables.js';
import { type Target, targetsOf } from './targets.js';

type Read = Analysis['reads'][number];

function readOf(repo: Repo, target: Target, line: number): Read {
  const { relation, isContract, node } = knownTable(repo, target.schema, target.alias);
  if (target.node !== undefined && !isContract) return { relation: relationName(target), node: target.node, line };
  return { relation, ...(node !== undefined && { node }), line };
}

function namedReads(repo: Repo, node: DbtNode, analysis: Analysis): Read[] {
  const called = analysis.calls.flatMap(({ call, spot }) =>
    targetsOf(repo, node, call).map((target) => readOf(repo, target, spot.line)),
  );
  // Text that was only scanned has dotted names that are no tables.
  const typed = analysis.typed
    .filter(({ schema, table }) => {
      const known = knownTable(repo, schema, table);
      return known.columns !== undefined || known.node !== undefined;
    })
    .map(({ schema, table, spot }) => readOf(repo, { schema, alias: table }, spot.line));
  return [...called, ...typed];
}

/** A generic test uses those columns of the tables that it names which its texts mention. */
export function withMentionedUses(
  repo: Repo,
  node: DbtNode,
  analysis: Analysis,
  texts: readonly string[],
  columnsOf: (key: string) => readonly string[],
): Analysis {
  const isMentioned = mentionedIn(texts);
  const uses = namedReads(repo, node, analysis).flatMap(({ relation, node: key, line }) => {
    const [schema = '', name = ''] = relation.split(/\.(.*)/s);
    const columns = key === undefined ? knownTable(repo, schema, name).columns : columnsOf(key);
    return (columns ?? []).filter(isMentioned).map((column) => ({ relation, column, line }));
  });
  return { ...analysis, uses };
}

/** Where a node is not understood, every table that it names may be read, also one that no run got as far as. */
export function withNamedReads(repo: Repo, node: DbtNode, analysis: Analysis): Analysis {
  const reads = new Map(analysis.reads.map((read) => [read.relation, read]));
  for (const read of namedReads(repo, node, analysis)) {
    if (!reads.has(read.relation) && read.relation !== relationName(node)) reads.set(read.relation, read);
  }
  return { ...analysis, reads: [...reads.values()] };
}
