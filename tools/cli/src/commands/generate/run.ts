import { counted, countProblems, type GenerateOptions, type Generation, generateRepo, generationReportOf } from '#core';
import { type CommonOptions, EXIT } from '../../command.js';
import { tellProblems } from '../../formats/text.js';
import { print, printJson } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';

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

export function runGenerate(products: readonly string[], flags: GenerateFlags): void {
  const generation = workOnRepo('Generating', (repo, rootDir) => generateRepo(rootDir, repo, { ...flags, products }));
  const { ok, blockers } = generation;
  process.exitCode = ok ? EXIT.done : EXIT.problems;
  if (flags.json) printJson(generationReportOf(generation));
  else if (blockers.length > 0) tellProblems(blockers, `${countProblems(blockers)}; nothing was written`);
  else print(summary(generation, flags.check === true));
}
