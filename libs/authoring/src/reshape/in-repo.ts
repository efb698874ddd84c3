import { DpbError, formatProblem, quoted, suggest, unique } from '#core';
import { lineageOf } from '#integrations';
import { allRelations } from '#lineage';
import type { Draft, Proposal } from '../draft.js';
import { Columns } from './columns.js';
import { readKeptTypes } from './kept-types.js';
import { type DbtNode, ownerOf } from './layout.js';
import { filesOf } from './layout-files.js';
import { readArtifacts } from './manifest.js';
import { type Before, portsRead } from './mend.js';
import { Ports } from './ports.js';
import { readsOf } from './reads.js';
import { repoLayout } from './repo-layout.js';
import { productAt, type Reshaping } from './reshaping.js';
import { ResolvedNodes } from './resolved-nodes.js';
import { Todo } from './todo.js';

// What expose and move share: they start from the repo's own files, and refuse what they cannot finish.

export function startInRepo(draft: Draft): { work: Reshaping; before: Before } {
  const repo = draft.open();
  const layout = repoLayout(repo);
  const artifacts = readArtifacts(repo.files, repo.root.dbt.manifest.value);
  const resolved = new ResolvedNodes(layout, artifacts);
  const kept = readKeptTypes(repo, layout, resolved);
  const columns = new Columns({
    layout,
    resolved,
    artifacts,
    known: kept,
    relations: () => allRelations(lineageOf(repo)),
  });
  const ports = new Ports(draft);
  const work: Reshaping = {
    ...{ draft, repo, layout, resolved, artifacts, ports, columns, kept },
    todo: new Todo(),
    namesFrom: 'sql',
    portFor: ({ node }) => ports.readBy(productAt(repo, ownerOf(node)), [], false),
  };
  const formerOwner = new Map(
    [...layout.code, ...layout.entries, ...layout.tables].map((part) => [part as object, part.owner]),
  );
  const former = new Map(
    [...layout.nodes.values(), ...layout.sources.values()].map((node) => [
      node,
      { owner: ownerOf(node), port: node.table?.port },
    ]),
  );
  const sawPii: Before['sawPii'] = ({ caller, target }) => {
    const [folder, { owner, port } = { owner: undefined, port: undefined }] = [
      formerOwner.get(caller.part),
      former.get(target),
    ];
    const readers = repo.product(owner ?? '')?.outputs.find(({ name }) => name === port)?.readers ?? [];
    return folder === owner || readers.some(({ kind, name, pii }) => kind === 'product' && name === folder && pii);
  };
  return { work, before: { files: filesOf(repo.root, layout), ports: portsRead(work, readsOf(layout)), sawPii } };
}

/** A model, seed or snapshot by its name, or a table's model by the table's. */
export function findNode({ layout }: Reshaping, name: string): DbtNode {
  const ofTables = [...layout.nodes.values()].filter(({ table }) => table?.name === name);
  const node = layout.nodes.get(name) ?? layout.sources.get(name) ?? (ofTables.length === 1 ? ofTables[0] : undefined);
  if (node && node.kind !== 'table') return node;
  const fix = suggest(name, layout.nodes.keys(), "name a model, seed or snapshot in a product's folder");
  throw new DpbError(`no product has a dbt model ${quoted(name)}; ${fix}`);
}

export function finishInRepo({ draft, todo, layout }: Reshaping, formerTables: number): Proposal {
  const causes = todo.sentences(['untyped', 'ephemeral', 'computed', 'noTables']);
  const refusals = causes.length > 0 ? causes : draft.newErrors().map(formatProblem);
  if (refusals.length > 0)
    throw new DpbError(['the repo would not validate, so nothing was written:', ...refusals].join('\n'));
  const repo = draft.open();
  for (const { owner, port, name } of layout.tables.slice(formerTables)) {
    const readers = repo.product(owner)?.outputs.find((each) => each.name === port)?.readers ?? [];
    const names = unique(readers.map((reader) => reader.name));
    draft.note(`${port}.${name} is public, and ${names.join(', ') || 'nobody yet'} can read it`);
  }
  for (const sentence of todo.sentences()) draft.note(sentence);
  draft.note('then run `dpb generate`, `dbt parse` and `dpb validate`');
  return draft.propose();
}
