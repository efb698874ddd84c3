import path from 'node:path';
import { CODEOWNERS_FILES, codeOwners, openLineageEvents, withCodeOwners } from '#catalog';
import {
  checkoutOf,
  counted,
  countProblems,
  DpbError,
  decodeText,
  diskTree,
  generationBlockers,
  type Problem,
  readBytes,
  reportOf,
  writeChanges,
} from '#core';
import { pathsInCheckout } from '#workspace';
import manifest from '../../../../../package.json' with { type: 'json' };
import { type CommonOptions, EXIT } from '../../command.js';
import { tellProblems } from '../../formats/text.js';
import { print, printJson, tell } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';

export interface OpenLineageFlags extends CommonOptions {
  readonly namespace?: string;
  readonly database?: string;
}

export interface CodeOwnersFlags extends CommonOptions {
  readonly check?: boolean;
}

function refuse(blockers: readonly Problem[], { json }: CommonOptions): void {
  process.exitCode = EXIT.problems;
  if (json) printJson({ ok: false, problems: reportOf(blockers, 0).problems });
  else tellProblems(blockers, `${countProblems(blockers)}; nothing was exported`);
}

export function runOpenLineage(flags: OpenLineageFlags): void {
  const { blockers, events } = workOnRepo('Exporting', (snapshot) => {
    const { repo } = snapshot;
    const { namespace = `${repo.root.warehouse.value}://${repo.root.connection.value}`, database } = flags;
    const origin = { eventTime: new Date().toISOString(), producer: `urn:${manifest.name}:${manifest.version}` };
    const events = openLineageEvents(snapshot.catalog(), { namespace, database, ...origin });
    return { blockers: generationBlockers(repo), events };
  });
  if (blockers.length > 0) refuse(blockers, flags);
  else if (flags.json) printJson({ ok: true, events, problems: [] });
  else for (const event of events) print(JSON.stringify(event));
}

function updateCodeOwners(
  checkout: string,
  lines: readonly string[],
  check = false,
): { file: string; changed: boolean } {
  const files = diskTree(checkout);
  const file = CODEOWNERS_FILES.find((name) => readBytes(files, name)) ?? 'CODEOWNERS';
  const before = decodeText(readBytes(files, file) ?? Buffer.alloc(0));
  if (before === undefined) throw new DpbError(`${file} is not UTF-8 text; save it as UTF-8`);
  const text = withCodeOwners(file, before, lines);
  if (text.trim() === before.trim()) return { file, changed: false };
  writeChanges(checkout, { write: [{ path: file, text, handWritten: true }], remove: [] }, { check });
  return { file, changed: true };
}

export function runCodeOwners(flags: CodeOwnersFlags): void {
  const found = workOnRepo('Exporting', ({ repo, rootDir }) => ({
    checkout: checkoutOf(path.resolve(rootDir)) ?? rootDir,
    blockers: generationBlockers(repo),
    ...codeOwners(repo, pathsInCheckout(rootDir)),
  }));
  const { blockers, checkout, lines, unowned } = found;
  if (blockers.length > 0) {
    refuse(blockers, flags);
    return;
  }
  const { file, changed } = updateCodeOwners(checkout, lines, flags.check);
  const ok = !(flags.check && changed);
  process.exitCode = ok ? EXIT.done : EXIT.problems;
  if (flags.json) {
    printJson({ ok, file, changed, lines, unowned, problems: [] });
    return;
  }
  if (!flags.check) for (const line of lines) print(line);
  if (unowned.length > 0)
    tell(`warning: no owner approves changes to ${unowned.join(', ')}; set contacts.github in dataproduct.yaml`);
  if (!ok) tell(`${file} is behind; run \`dpb export codeowners\``);
  else tell(changed ? `wrote ${counted(lines.length, 'line')} to ${file}` : `${file} is up to date`);
}
