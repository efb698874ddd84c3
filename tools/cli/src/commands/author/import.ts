import path from 'node:path';
import { type ImportOptions, type ImportProposal, importProject } from '#authoring';
import { counted, listed, printable, writeChanges } from '#core';
import type { CommonOptions } from '../../command.js';
import { print, printJson } from '../../output.js';
import { propose } from './apply.js';

export type ImportFlags = CommonOptions & ImportOptions & { readonly dryRun?: boolean };

function outline({ products }: ImportProposal): string[] {
  return products.flatMap(({ product, kind, owner, ports, reads }) => [
    `${product} (${kind}, ${owner})`,
    ...reads.map((port) => `  reads ${port}`),
    ...ports.map(({ port, tables }) => `  offers ${port}: ${listed(tables, Number.POSITIVE_INFINITY)}`),
  ]);
}

export function runImport(dir: string, flags: ImportFlags): void {
  const made = propose('Importing', flags, (rootDir, files) => importProject(rootDir, files, flags, path.resolve(dir)));
  if (made === undefined) return;
  const { rootDir, proposal } = made;
  const { products, created, updated, notes } = proposal;
  const { removed } = writeChanges(rootDir, proposal.changes, { check: flags.dryRun });
  const files = `${counted(created.length, 'new file')}, and changes to ${listed([...updated, ...removed])}`;
  const summary = flags.dryRun ? `nothing was written; it would make ${files}` : `made ${files}`;
  if (flags.json) printJson({ ok: true, dry_run: flags.dryRun === true, products, created, updated, removed, notes });
  else print([...outline(proposal), '', summary, '', ...notes.map((note) => `- ${note}`)].map(printable).join('\n'));
}
