import {
  counted,
  countProblems,
  formatProblem,
  type GenerateOptions,
  type Generation,
  generateRepo,
  reportOf,
  selectFolders,
} from '#core';
import { type CommonOptions, EXIT } from '../../command.js';
import { openHere } from '../../open.js';
import { print, printJson, tell } from '../../output.js';

export type GenerateFlags = CommonOptions & Omit<GenerateOptions, 'products'>;

function summary({ files, committed, changed, removed }: Generation, check: boolean): string {
  const [write, remove] = check ? ['would write', 'would remove'] : ['wrote', 'removed'];
  const unchanged = files.length + committed.length - changed.length;
  const advice = check && changed.length + removed.length > 0 ? '; run `dpb generate`' : '';
  return [
    ...changed.map((file) => `${write} ${file}`),
    ...removed.map((file) => `${remove} ${file}`),
    `${write} ${counted(changed.length, 'file')}, ${remove} ${removed.length}, ${unchanged} up to date${advice}`,
  ].join('\n');
}

export function runGenerate(names: readonly string[], flags: GenerateFlags): void {
  const { rootDir, repo } = openHere();
  const products = selectFolders(repo, names);
  const generation = generateRepo(rootDir, repo, { ...flags, products });
  const { blockers, outputDir, files, committed, changed, removed } = generation;
  const isBehind = flags.check === true && changed.length + removed.length > 0;
  const ok = blockers.length === 0 && !isBehind;
  process.exitCode = ok ? EXIT.done : EXIT.problems;
  if (flags.json) {
    const { problems } = reportOf(blockers, 0);
    printJson({ ok, output_dir: outputDir, files, committed, changed, removed, problems });
  } else if (blockers.length > 0) {
    tell([...blockers.map(formatProblem), `${countProblems(blockers)}; nothing was written`].join('\n'));
  } else print(summary(generation, flags.check === true));
}
