import type { Repo } from '#core';
import { type Body, captured, everyRun, isTrue, Output, Return, type Run, UNKNOWN_VALUE, Unrenderable } from '#lineage';
import type { Collector } from './collector.js';
import { Context } from './context/context.js';
import { NoBuild } from './context/objects.js';
import { customBuild } from './custom-build.js';
import { mentionedIn } from './mentions.js';
import type { DbtNode } from './nodes.js';
import type { QueryReader } from './query.js';
import { noteSideEffects } from './side-effects.js';
import { snapshotColumns } from './snapshots.js';
import { statementOf } from './statement.js';
import { type Known, Surroundings } from './surroundings.js';
import { knownTable } from './tables.js';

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
  const statement = statementOf(run, output.text, sourceOf, context.singleValues.sqlFor);
  reader.read(statement, surroundings, { contract, added, uses });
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

/** Reads a template once for each way through its branches. */
export function readRuns(job: Job): void {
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
