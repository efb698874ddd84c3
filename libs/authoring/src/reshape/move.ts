import { DpbError, type FileTree, findProduct, listed, type NamedProduct, quoted, unique } from '#core';
import { dbtModelName } from '#integrations';
import { Draft, type Proposal } from '../draft.js';
import { mapAt } from '../edit/yaml-file.js';
import { addSourcePort, tableFileIn } from '../product/frame.js';
import { literalCalls } from './calls.js';
import { findNode, finishInRepo, startInRepo } from './in-repo.js';
import { type DbtNode, handOver, ownerOf } from './layout.js';
import { mend } from './mend.js';
import { hasRoles, historySql } from './migration-sql.js';
import { grantsOf } from './ports.js';
import { settleReads } from './product-graph.js';
import { passedOnBy } from './publish.js';
import { callersOf, readsOf, targetOf } from './reads.js';
import { productAt, type Reshaping } from './reshaping.js';
import { keepsHistory } from './resolved-nodes.js';

export interface MoveOptions {
  readonly models: readonly string[];
  /** A product, by folder or bare name. */
  readonly to: string;
}

function refuseClash({ layout, resolved }: Reshaping, node: DbtNode, { folder }: NamedProduct): void {
  const present = [...layout.nodes.values(), ...layout.sources.values()].filter((other) => ownerOf(other) === folder);
  const taken = present.flatMap(resolved.versionsOf).map(({ identifier }) => identifier);
  const clash = resolved.versionsOf(node).find(({ identifier }) => taken.includes(identifier));
  if (clash)
    throw new DpbError(`${folder} builds a relation ${quoted(clash.identifier)} already; rename one of the two first`);
}

/** The table keeps its model, its settings and its readers. One with PII gains no role as a reader. */
function moveTable({ repo, ports, draft }: Reshaping, { table, name }: DbtNode, to: NamedProduct): void {
  if (table === undefined) return;
  const from = productAt(repo, table.owner);
  const old = from.outputs.find((port) => port.name === table.port);
  const contract = from.tables.find((each) => each.name === table.name);
  const port = old && ports.readBy(to, grantsOf(old), contract?.columns.some(({ pii }) => pii) ?? false);
  if (port === undefined) addSourcePort(draft, to);
  const joined = to.outputs.find((each) => each.name === port);
  const [inherited, { settings }] = [(joined ?? to).settings, contract ?? from];
  for (const key of ['executor', 'runtime', 'severity'] as const) {
    if (settings[key].value !== inherited[key].value) mapAt(table.file.root, 'build').set(key, settings[key].value);
  }
  if (name !== dbtModelName(repo.root, to, table.name)) mapAt(table.file.root, 'build').set('model', name);
  table.port = port;
  table.path = tableFileIn(port ? `outputs/${port}` : `inputs/${to.names.privateSchema}`, table.name);
  if (old === undefined) return;
  const inPython = repo.products.filter(
    ({ inputs, tables }) =>
      inputs.some((input) => input.name === old.name) && tables.some((each) => each.settings.executor.value !== 'dbt'),
  );
  const others = [
    ...grantsOf(old).map((role) => role.name),
    ...inPython.map(({ folder }) => `the Python code of ${folder}`),
  ];
  draft.note(
    `${old.name}.${table.name} becomes ${port}.${table.name}${others.length > 0 ? `; its other readers must follow: ${listed(others)}` : ''}`,
  );
  const gainers = (joined?.readers ?? [])
    .filter((reader) => !old.readers.some(({ name, pii }) => name === reader.name && (pii || !reader.pii)))
    .map(({ name, pii }) => (pii ? `${name} (a PII reader)` : name));
  if (gainers.length > 0)
    draft.note(`${port}.${table.name} gains the readers of that port: ${listed(gainers, gainers.length)}`);
}

function addHistory({ draft, repo, resolved, todo }: Reshaping, nodes: readonly DbtNode[], to: NamedProduct): void {
  const copies = nodes
    .flatMap(resolved.versionsOf)
    .filter((modelVersion) => modelVersion.isEnabled && keepsHistory(modelVersion))
    .map(({ node, identifier: table }) => ({
      from: { schema: productAt(repo, ownerOf(node)).names.privateSchema, table },
      table,
      product: to.names,
    }));
  if (copies[0] === undefined) return;
  const stem = `migration/${copies[0].table}-to-${to.folder}`;
  let folder = stem;
  for (let count = 2; draft.has(folder); count += 1) folder = `${stem}-${count}`;
  draft.create(`${folder}/history.sql`, historySql(repo, copies));
  todo.add('history', `${folder}/history.sql`);
}

function noteSources({ layout, repo, draft }: Reshaping, nodes: readonly DbtNode[], to: NamedProduct): void {
  const templates = callersOf(layout).flatMap(({ node, templates: all }) => (node && nodes.includes(node) ? all : []));
  const outside = templates
    .flatMap(literalCalls)
    .filter((call) => call.function === 'source' && !targetOf(layout, call));
  if (outside.length === 0 || !hasRoles(repo)) return;
  draft.note(
    `let the role ${to.names.role} select from the sources ${listed(unique(outside.map(({ names }) => names.join('.'))))}`,
  );
}

/** Moves models to another product, with their tests and table files, and mends what reads them and what they read. */
export function move(rootDir: string, files: FileTree, options: MoveOptions): Proposal {
  const { work, before } = startInRepo(new Draft(rootDir, files));
  const { layout, resolved, repo } = work;
  const to = productAt(repo, findProduct(repo, options.to).folder);
  const named = options.models
    .map((name) => findNode(work, name))
    .map((node) => passedOnBy(layout, node)?.node ?? node);
  const nodes = [...layout.nodes.values()].filter(
    (node) => named.includes(passedOnBy(layout, node)?.node ?? node) && ownerOf(node) !== to.folder,
  );
  if (nodes.length === 0)
    throw new DpbError(`${listed(options.models)}: in ${to.folder} already; name another product with --to`);
  const left = unique(nodes.map(ownerOf));
  const formerTables = layout.tables.length;

  addHistory(work, nodes, to);
  noteSources(work, nodes, to);
  for (const node of nodes) {
    refuseClash(work, node, to);
    moveTable(work, node, to);
    handOver(node, to.folder);
  }
  // dbt does not look into a product without models, so its sources, docs and exposures go along with the last one.
  const emptied = left.filter((folder) => ![...layout.nodes.values()].some((node) => ownerOf(node) === folder));
  for (const part of [...layout.code, ...layout.entries]) if (emptied.includes(part.owner)) part.owner = to.folder;

  const testsOfMoved = new Set(
    readsOf(layout)
      .filter(({ target }) => nodes.includes(target))
      .map(({ caller }) => caller.part),
  );
  settleReads(
    layout,
    resolved,
    'move the models that it reads, or that read it, along with it',
    ({ part }) => !testsOfMoved.has(part),
  );
  mend(work, [...left, to.folder], before);
  return finishInRepo(work, formerTables);
}
