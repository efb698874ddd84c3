import { memoize, type Repo, remembered, unique } from '#core';
import { parseTemplate, templateText, Unrenderable } from '#lineage';
import { literalCalls } from '../manifest/calls.js';
import type { Analysis } from './analysis.js';
import { Collector } from './collector.js';
import { macroFinder } from './macros.js';
import { withMentionedUses, withNamedReads } from './named-reads.js';
import { codeOf, type DbtNode, nodeAt } from './nodes.js';
import { isUnordered, parentsOf } from './order.js';
import { QueryReader } from './query.js';
import { readRuns } from './runs.js';
import { type ConditionalShape, UNKNOWN_SHAPE } from './shapes.js';
import { seedColumns } from './tables.js';
import { targetsOf } from './targets.js';
import { scanGenericTest, scanUnrendered } from './unrendered.js';
import { parserOf, warehouseOf } from './warehouse.js';

function readTemplate(repo: Repo, node: DbtNode, text: string, collector: Collector): void {
  const parser = parserOf(repo);
  if (parser === undefined) throw new Unrenderable(`the SQL of the warehouse ${warehouseOf(repo).name} is not known`);
  if (node.file.endsWith('.py')) throw new Unrenderable('it is a Python model');
  const reader = new QueryReader(parser, collector);
  const parents = isUnordered(repo, node.key)
    ? undefined
    : new Map(parentsOf(repo, node.key).map((key) => [key, shapesAt(repo, key)]));
  if (parents === undefined) collector.doubt('it comes after a cycle of ref() calls, or after too long a chain', 0);
  const shapesOf = (key: string): readonly ConditionalShape[] => {
    // A seed may also be read as a source, without being a parent.
    const columns = seedColumns(repo, key);
    if (columns) return [{ columns }];
    // `this` has the columns that an earlier, full build gave it.
    return key === node.key ? [collector.shapes.first ?? UNKNOWN_SHAPE] : (parents?.get(key) ?? []);
  };
  const targets = memoize((call: string) => targetsOf(repo, node, JSON.parse(call)));
  const body = parseTemplate(text).filter((part) => part.kind !== 'snapshot' || part.name === node.name);
  const own = body.filter(({ kind }) => kind === 'snapshot');
  readRuns({
    repo,
    node,
    body: own.length > 0 ? own : body,
    collector,
    reader,
    shapesOf,
    macros: macroFinder(repo, node.package),
    targetsOf: (call) => targets(JSON.stringify(call)),
  });
}

function addSeed(repo: Repo, node: DbtNode, collector: Collector): void {
  const columns = seedColumns(repo, node.key);
  for (const name of columns ?? ['*']) collector.column(name, 0, []);
  collector.shapes.add(columns ? { columns } : UNKNOWN_SHAPE);
  if (!columns) collector.unknown('the header of its file cannot be read', 0);
}

/** What a node reads and gives. It is worked out again only if its text, or something that it asked for, has changed. */
export const analysisAt = remembered('dbt-analysis', (repo, key): Analysis => {
  const node = nodeAt(repo, key);
  const text = templateText(node ? codeOf(repo, node) : '');
  const collector = new Collector(text, node?.table !== undefined);
  if (node === null) return collector.analysis();
  // Of several equal calls, a problem points at the first that is in no SQL comment.
  for (const call of literalCalls(text)) if (!call.inSqlComment) collector.call(call, call.at);
  const isFileOff = node.enabled === false && node.file.endsWith('.py');
  try {
    if (!node.generic && !isFileOff) readTemplate(repo, node, text, collector);
  } catch (error) {
    if (!(error instanceof Unrenderable)) throw error;
    collector.failure(error.message, error.at ?? 0);
  }
  if (node.type === 'seed' && collector.isEnabled) addSeed(repo, node, collector);
  scanUnrendered(repo, node, text, collector);
  const ofTest = node.generic && scanGenericTest(repo, node, node.generic, collector);
  const columnsOf = (parent: string): string[] => unique(shapesAt(repo, parent).flatMap(({ columns }) => columns));
  const analysis = ofTest
    ? withMentionedUses(repo, node, collector.analysis(), ofTest, columnsOf)
    : collector.analysis();
  return collector.isInDoubt ? withNamedReads(repo, node, analysis) : analysis;
});

/** The columns of a node. Its readers depend on nothing else of it. */
const shapesAt = remembered('dbt-shapes', (repo, key): readonly ConditionalShape[] => analysisAt(repo, key).shapes);
