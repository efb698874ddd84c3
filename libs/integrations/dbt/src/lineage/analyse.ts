import { memoize, type Repo, remembered, unique } from '#core';
import {
  type Body,
  captured,
  everyRun,
  isTrue,
  Output,
  parseTemplate,
  Return,
  type Run,
  templateText,
  UNKNOWN_VALUE,
  Unrenderable,
} from '#lineage';
import { literalCalls } from '../manifest/calls.js';
import type { Analysis } from './analysis.js';
import { Collector } from './collector.js';
import { Context } from './context/context.js';
import { NoBuild } from './context/objects.js';
import { customBuild } from './custom-build.js';
import { macroFinder } from './macros.js';
import { mentionedIn } from './mentions.js';
import { withMentionedUses, withNamedReads } from './named-reads.js';
import { codeOf, type DbtNode, nodeAt } from './nodes.js';
import { isUnordered, parentsOf } from './order.js';
import { QueryReader } from './query.js';
import { type ConditionalShape, UNKNOWN_SHAPE } from './shapes.js';
import { noteSideEffects } from './side-effects.js';
import { snapshotColumns } from './snapshots.js';
import { statementOf } from './statement.js';
import { type Known, Surroundings } from './surroundings.js';
import { knownTable, seedColumns } from './tables.js';
import { targetsOf } from './targets.js';
import { scanGenericTest, scanUnrendered } from './unrendered.js';
import { parserOf, warehouseOf } from './warehouse.js';

const MOST_RUNS = 256;
/** Further runs cannot make a node known again. */
const MOST_RUNS_IN_DOUBT = 32;

interface Job extends Known {
  readonly repo: Repo;
  readonly node: DbtNode;
  readonly body: Body;
  readonly collector: Collector;
  readonly reader: QueryReader;
}

/** What the node's own `config()` says wins over the YAML files. */
function checkEnabled(context: Context): void {
  const { run, config } = context;
  const { enabled } = context.node;
  if (config.has('enabled') && !isTrue(run, config.get('enabled'))) throw new NoBuild('config()');
  if (config.has('enabled') || enabled === true) return;
  if (enabled === false) throw new NoBuild('YAML');
  const condition = /^\s*\{\{(?!.*\}\}.)(.*)\}\}\s*$/s.exec(enabled)?.[1];
  const text = context.render(
    condition === undefined ? enabled : `{{ true if (${condition}) not in (false, 'False', 'false') else false }}`,
  );
  if (text.trim().toLowerCase() === 'false') throw new NoBuild('YAML');
}

function readRun({ repo, node, body, collector, reader }: Job, surroundings: Surroundings, output: Output): void {
  const { run } = surroundings;
  const context = new Context(repo, node, run, surroundings);
  try {
    captured(context.scope(true), body, output);
  } catch (thrown) {
    run.depth = 0;
    if (thrown instanceof Unrenderable && !run.isExhausted) checkEnabled(context);
    throw thrown;
  }
  run.site = 0;
  checkEnabled(context);
  collector.isEnabled = true;
  const uses = mentionedIn(noteSideEffects(context), run);
  const custom = customBuild(context);
  if (custom !== undefined) run.doubt(custom);
  context.singleValues.checkUses(output.text);
  if (node.type === 'seed') return;
  const contract = node.table === undefined ? undefined : knownTable(repo, node.schema, node.table).columns;
  const added = node.type === 'snapshot' ? snapshotColumns(context) : [];
  const sourceOf = (offset: number): number => output.sourceOf(offset);
  reader.read(statementOf(run, output.text, sourceOf, context.singleValues.sqlFor), surroundings, {
    contract,
    added,
    uses,
  });
  // The model stays unknown, but a table that the defaults of its environment variables name is one that it may read.
  if (collector.hasUnknown && context.envDefaults.size > 0) {
    const defaultOf = (mark: string): string => context.envDefaults.get(run.markIn(mark)?.key ?? '') ?? UNKNOWN_VALUE;
    reader.scan(statementOf(run, output.text, sourceOf, defaultOf), surroundings);
  }
}

/** Gives the cause, if dbt would build nothing in this run. */
function tryRun(job: Job, run: Run): NoBuild['cause'] | undefined {
  const { repo, node, collector, reader } = job;
  const surroundings = new Surroundings(repo, node, run, job);
  const output = new Output();
  let failure: string | undefined;
  let noBuild: NoBuild['cause'] | undefined;
  try {
    readRun(job, surroundings, output);
  } catch (thrown) {
    if (thrown instanceof NoBuild) noBuild = thrown.cause;
    else if (thrown instanceof Return) failure = 'it calls return() outside a macro';
    else if (thrown instanceof Unrenderable) failure = thrown.message;
    else throw thrown;
  }
  for (const { call, at } of surroundings.calls) collector.call(call, at);
  for (const { sql, at } of surroundings.statements)
    reader.scanSent(
      statementOf(run, sql, () => at),
      surroundings,
    );
  for (const { reason, at } of run.doubts) collector.doubt(reason, at);
  collector.hasUnvisitedCode ||= run.hasLoopedOverDefault;
  if (failure !== undefined) {
    collector.failure(failure, run.site);
    reader.scan(
      statementOf(run, output.text, (offset) => output.sourceOf(offset)),
      surroundings,
    );
  }
  return noBuild;
}

function readRuns(job: Job): void {
  const { node, collector } = job;
  const causes = new Set<NoBuild['cause'] | undefined>();
  const visit = (run: Run): void => void causes.add(tryRun(job, run));
  const isComplete = everyRun(MOST_RUNS, visit, (runs) => runs >= MOST_RUNS_IN_DOUBT && collector.isInDoubt);
  if (!isComplete) collector.failure('it has too many branches', 0);
  // The manifest's `enabled: false` may then be only what `config()` said on the target that was parsed.
  if (node.enabled === false && causes.has('config()') && causes.has('YAML')) {
    readRuns({ ...job, node: { ...node, enabled: true } });
  }
  if (causes.has('error') && !collector.isEnabled) collector.failure('its Jinja raises an error on every branch', 0);
}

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
