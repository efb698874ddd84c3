import { createHash } from 'node:crypto';
import { DpbError, groupBy, type Repo, sortedBy, type ValueMap } from '#core';
import type { Draft } from '../draft.js';
import { readJson } from '../edit/json.js';
import { readText } from '../text-file.js';
import { type Layout, NO_PRODUCT, ownerOf } from './layout.js';
import { fileOf } from './layout-files.js';
import type { BuiltColumn } from './manifest.js';
import type { ModelVersion, ResolvedNodes } from './resolved-nodes.js';
import { mapOf, textOf, textsOf } from './values.js';

// The columns of private models, as the catalog gave them. Each holds for as long as the model's text stays the same.

const FILE = 'column-types.json';

const keyOf = ({ node, version }: ModelVersion): string => (version ? `${node.name}.v${version}` : node.name);

/** More rows leave a seed's columns as they are. */
function checksum({ node: { files, kind } }: ModelVersion): string {
  const code = files.map(({ text }) => (kind === 'seed' ? text.split('\n')[0] : text)).join('');
  return createHash('sha256').update(code.replace(/\s+/g, ' ').trim()).digest('hex').slice(0, 16);
}

export function readKeptTypes(repo: Repo, layout: Layout, resolved: ResolvedNodes): Map<ModelVersion, BuiltColumn[]> {
  const kept = new Map<ModelVersion, BuiltColumn[]>();
  for (const [owner, nodes] of groupBy(layout.nodes.values(), ownerOf)) {
    const file = fileOf(repo.root, { owner, path: FILE });
    const content = readJson(readText(repo.files, file) ?? '{}');
    if (content === undefined) throw new DpbError(`${file} is not JSON; restore it from git, or delete it`);
    for (const modelVersion of nodes.flatMap(resolved.versionsOf)) {
      const entry = mapOf(mapOf(content)[keyOf(modelVersion)]);
      if (entry.checksum !== checksum(modelVersion)) continue;
      const columns = Object.entries(mapOf(entry.columns));
      kept.set(
        modelVersion,
        columns.map(([name, type]) => ({ name, type: textOf(type), pii: textsOf(entry.pii).includes(name) })),
      );
    }
  }
  return kept;
}

function entryOf(modelVersion: ModelVersion, columns: readonly BuiltColumn[]): ValueMap {
  const pii = columns.filter((column) => column.pii).map(({ name }) => name);
  const types = Object.fromEntries(columns.map(({ name, type }) => [name, type ?? null]));
  return { checksum: checksum(modelVersion), columns: types, ...(pii.length > 0 && { pii }) };
}

/** Writes the file of each of these products anew. */
export function writeKeptTypes(
  draft: Draft,
  folders: Iterable<string>,
  kept: ReadonlyMap<ModelVersion, readonly BuiltColumn[]>,
): void {
  const { root } = draft.open();
  const byOwner = groupBy(
    [...kept].filter(([{ node }]) => node.table === undefined),
    ([{ node }]) => ownerOf(node),
  );
  for (const owner of folders) {
    if (owner === NO_PRODUCT) continue;
    const entries = sortedBy(byOwner.get(owner) ?? [], ([modelVersion]) => keyOf(modelVersion));
    const content = Object.fromEntries(
      entries.map(([modelVersion, columns]) => [keyOf(modelVersion), entryOf(modelVersion, columns)]),
    );
    const file = fileOf(root, { owner, path: FILE });
    if (entries.length > 0) draft.edit(file, () => `${JSON.stringify(content, null, 2)}\n`);
    else draft.remove(file);
  }
}
