import path from 'node:path';
import { odcsFiles } from '#changes';
import {
  counted,
  countProblems,
  generationBlockers,
  joinPath,
  reportOf,
  selectFolders,
  toPosix,
  writeChanges,
} from '#core';
import { type CommonOptions, EXIT } from '../../command.js';
import { tellProblems } from '../../formats/text.js';
import { openHere } from '../../open.js';
import { print, printJson } from '../../output.js';

export interface ExportFlags extends CommonOptions {
  readonly output?: string;
  readonly contractVersion: string;
}

export function runExport(names: readonly string[], { output, contractVersion, json }: ExportFlags): void {
  const { rootDir, repo } = openHere();
  const folders = selectFolders(repo, names);
  const outputDir =
    output === undefined ? joinPath(repo.root.outputDir.value, 'odcs') : toPosix(path.relative(rootDir, output)) || '.';
  const blockers = generationBlockers(repo, folders);
  const ok = blockers.length === 0;
  const write = ok ? odcsFiles(repo, folders ?? repo.folders, outputDir, contractVersion) : [];
  writeChanges(rootDir, { write, remove: [] }, { alsoInside: output });
  const files = write.map((file) => file.path);
  process.exitCode = ok ? EXIT.done : EXIT.problems;
  if (json) printJson({ ok, output_dir: outputDir, files, problems: reportOf(blockers, 0).problems });
  else if (ok) print([...files, `exported ${counted(files.length, 'contract')}`].join('\n'));
  else tellProblems(blockers, `${countProblems(blockers)}; nothing was written`);
}
