import path from 'node:path';
import { CODEOWNERS_FILES, codeOwners, withCodeOwners } from '#catalog';
import {
  checkoutOf,
  counted,
  DpbError,
  decodeText,
  diskTree,
  generationBlockers,
  readBytes,
  writeChanges,
} from '#core';
import { pathsInCheckout } from '#workspace';
import { type CommonOptions, EXIT } from '../../command.js';
import { print, printJson, tell } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';
import { refuse } from './refuse.js';

export interface CodeOwnersFlags extends CommonOptions {
  readonly check?: boolean;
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
