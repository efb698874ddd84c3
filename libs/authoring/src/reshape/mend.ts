import { DpbError, groupBy, unique } from '#core';
import { DBT_PROJECT } from '#integrations';
import { addRead } from '../connect.js';
import { addSourcePort } from '../product/frame.js';
import { callText } from './calls.js';
import { writeKeptTypes } from './kept-types.js';
import { NO_PRODUCT, ownerOf } from './layout.js';
import { filesOf } from './layout-files.js';
import { addPiiReaders } from './pii-readers.js';
import { disconnect } from './ports.js';
import { nodeReads } from './product-graph.js';
import { publicTable, publish } from './publish.js';
import { callersOf, type Read, readsOf } from './reads.js';
import { productAt, type Reshaping } from './reshaping.js';
import { rewriteReads } from './rewrite.js';

export interface Before {
  /** The text of each of the layout's files that is in the repo. */
  readonly files: ReadonlyMap<string, string>;
  /** The ports that each product read through calls. */
  readonly ports: ReadonlyMap<string, ReadonlySet<string>>;
  /** Whether this read gave the values of PII columns. */
  sawPii(read: Read): boolean;
}

const crosses = ({ caller, target }: Read): boolean =>
  ownerOf(target) !== NO_PRODUCT && ownerOf(target) !== caller.part.owner;

function portOf(work: Reshaping, { target, version }: Read): string | undefined {
  const modelVersion = work.resolved.modelVersion(target, version);
  return modelVersion && publicTable(work, modelVersion)?.port;
}

/** The ports that these reads go through, for each product. */
export function portsRead(work: Reshaping, reads: readonly Read[]): Map<string, Set<string>> {
  const byProduct = groupBy(reads.filter(crosses), ({ caller }) => caller.part.owner);
  return new Map(
    [...byProduct].map(([owner, own]) => [owner, new Set(own.flatMap((read) => portOf(work, read) ?? []))]),
  );
}

/** Publishes what is read from another product, and gives those reads. */
function publishWhatIsRead(work: Reshaping, isConcerned: (read: Read) => boolean): Read[] {
  const { layout, resolved, todo } = work;
  const callers = callersOf(layout);
  const literal = readsOf(layout, callers).filter(crosses);
  const isLiteral = ({ caller, target }: Read): boolean =>
    literal.some((read) => read.caller === caller && read.target === target);
  const computed = nodeReads(layout, resolved, callers).filter((read) => crosses(read) && !isLiteral(read));
  const reads = [...literal, ...computed].filter(isConcerned);
  for (const read of reads) {
    const modelVersion = resolved.modelVersion(read.target, read.version);
    const table = modelVersion && publish(work, modelVersion);
    if (table?.port === undefined || !computed.includes(read)) continue;
    todo.add(
      'computed',
      `${read.caller.name}: ${callText('source', [table.port, table.name])} for ${callText('ref', [read.target.name])}`,
    );
  }
  return [...literal, ...computed];
}

/** dbt builds only the products that have a table. One that has none publishes the models that nothing reads. */
function publishEnds(work: Reshaping, folders: readonly string[]): void {
  const { layout, resolved } = work;
  const read = new Set(
    nodeReads(layout, resolved)
      .filter(({ caller }) => caller.node && resolved.isEnabled(caller.node))
      .map(({ target }) => target),
  );
  for (const [owner, nodes] of groupBy([...layout.nodes.values()], ownerOf)) {
    const hasTable = (): boolean => [...layout.nodes.values()].some(({ table }) => table?.owner === owner);
    if (!folders.includes(owner) || hasTable()) continue;
    const ends = nodes.filter((node) => !read.has(node)).flatMap((node) => resolved.modelVersion(node) ?? []);
    for (const modelVersion of ends) if (modelVersion.isEnabled) publish(work, modelVersion);
    if (!hasTable()) work.todo.add('noTables', owner);
  }
}

function writeLayout({ draft, repo, layout }: Reshaping, before: Before['files']): void {
  const after = filesOf(repo.root, layout);
  for (const path of before.keys()) if (!after.has(path)) draft.remove(path);
  for (const [path, text] of after) {
    if (!before.has(path)) draft.create(path, text);
    else if (before.get(path) !== text) draft.edit(path, () => text);
  }
  draft.edit(DBT_PROJECT, () => layout.projectFile.text());
}

function mendInputs(work: Reshaping, folder: string, wanted: ReadonlySet<string>, former: ReadonlySet<string>): void {
  const { draft, layout } = work;
  const repo = draft.open();
  const reader = productAt(repo, folder);
  // Python code and plain SQL can read a port without any call.
  const texts = [
    ...layout.code.filter(({ owner }) => owner === folder).map(({ text }) => text),
    ...layout.tables.filter(({ owner }) => owner === folder).map(({ file }) => file.text()),
  ];
  const mayRead = (port: string): boolean =>
    reader.tables.some(({ settings }) => settings.executor.value !== 'dbt') ||
    texts.some((text) => new RegExp(`\\b${port}"?\\.`).test(text));
  for (const port of former) if (!wanted.has(port) && !mayRead(port)) disconnect(draft, repo, reader, port);
  for (const port of wanted) {
    const offered = repo.portReadBy(reader, port)?.port;
    if (offered === undefined) throw new DpbError(`more than one product has a port ${port}; rename all but one`);
    addRead(draft, reader, offered, false);
  }
  // A product with no input would never be started.
  const { inputs, tables } = productAt(draft.open(), folder);
  if (inputs.length === 0 && tables.length > 0) addSourcePort(draft, reader);
}

/**
 * Makes the calls, tables, inputs and readers agree with the owners of the parts, and drafts all the files.
 * `changed` has the products whose parts or ports are new; the mistakes of others are left alone.
 */
export function mend(work: Reshaping, changed: readonly string[], before: Before): void {
  const isConcerned = ({ caller, target }: Read): boolean =>
    changed.includes(caller.part.owner) || changed.includes(ownerOf(target));
  const reads = publishWhatIsRead(work, isConcerned);
  publishEnds(work, changed);
  const [wanted, sawPii] = [
    portsRead(work, reads),
    portsRead(
      work,
      reads.filter((read) => isConcerned(read) && before.sawPii(read)),
    ),
  ];
  const folders = unique([
    ...changed,
    ...reads.filter(isConcerned).flatMap(({ caller, target }) => [caller.part.owner, ownerOf(target)]),
  ]);
  rewriteReads(work);
  writeLayout(work, before.files);
  for (const folder of folders)
    mendInputs(work, folder, wanted.get(folder) ?? new Set(), before.ports.get(folder) ?? new Set());
  addPiiReaders(work, sawPii);
  writeKeptTypes(work.draft, folders, work.kept);
  work.draft.refreshCommittedFiles();
}
