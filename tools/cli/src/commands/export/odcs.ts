import { odcsFiles } from '#changes';
import {
  chosenOutput,
  counted,
  countProblems,
  generationBlockers,
  joinPath,
  type Repo,
  reportOf,
  selectFolders,
  writeChanges,
} from '#core';
import { type CommonOptions, EXIT } from '../../command.js';
import { tellProblems } from '../../formats/text.js';
import { print, printJson } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';

export interface OdcsFlags extends CommonOptions {
  readonly output?: string;
  readonly contractVersion: string;
}

function exportRepo(repo: Repo, rootDir: string, names: readonly string[], { output, contractVersion }: OdcsFlags) {
  const folders = selectFolders(repo, names);
  const outputDir =
    output === undefined ? joinPath(repo.root.outputDir.value, 'odcs') : chosenOutput(rootDir, output).dir;
  const blockers = generationBlockers(repo, folders);
  if (blockers.length > 0) return { outputDir, blockers, files: [] };
  const write = odcsFiles(repo, folders ?? repo.folders, outputDir, contractVersion);
  writeChanges(rootDir, { write, remove: [] }, { alsoInside: output });
  return { outputDir, blockers, files: write.map((file) => file.path) };
}

export function runOdcs(names: readonly string[], flags: OdcsFlags): void {
  const { outputDir, blockers, files } = workOnRepo('Exporting', ({ repo, rootDir }) =>
    exportRepo(repo, rootDir, names, flags),
  );
  const { ok, problems } = reportOf(blockers, 0);
  process.exitCode = ok ? EXIT.done : EXIT.problems;
  if (flags.json) printJson({ ok, output_dir: outputDir, files, problems });
  else if (ok) print([...files, `exported ${counted(files.length, 'contract')}`].join('\n'));
  else tellProblems(blockers, `${countProblems(blockers)}; nothing was written`);
}
