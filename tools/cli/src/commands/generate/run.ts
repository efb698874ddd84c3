import {
  counted,
  countProblems,
  type GenerateOptions,
  type Generation,
  generationReportOf,
  joinPath,
  RUNTIME_FOLDER,
  unique,
} from '#core';
import { workInEnvironment } from '../../chosen-environment.js';
import { type CacheFlags, type CommonOptions, EXIT } from '../../command.js';
import type { EnvironmentFlags } from '../../environment.js';
import { tellProblems } from '../../formats/text.js';
import { print, printJson } from '../../output.js';

export type GenerateFlags = CommonOptions & CacheFlags & EnvironmentFlags & Omit<GenerateOptions, 'products'>;

/** The run-time's many files change together, and would drown the others. */
function withRuntimeAsOne(files: readonly string[], { outputDir }: Generation): string[] {
  const folder = `${joinPath(outputDir, RUNTIME_FOLDER)}/`;
  return unique(files.map((file) => (file.startsWith(folder) ? folder : file)));
}

function summary(generation: Generation, check: boolean): string {
  const { files, runtime, committed, changed, removed } = generation;
  const [write, remove] = check ? ['would write', 'would remove'] : ['wrote', 'removed'];
  const unchanged = files.length + runtime.length + committed.length - changed.length;
  const advice = check && changed.length + removed.length > 0 ? '; run `dpb generate`' : '';
  return [
    ...withRuntimeAsOne(changed, generation).map((file) => `${write} ${file}`),
    ...removed.map((file) => `${remove} ${file}`),
    `${write} ${counted(changed.length, 'file')}, ${remove} ${removed.length}, ${unchanged} up to date${advice}`,
  ].join('\n');
}

export function runGenerate(products: readonly string[], flags: GenerateFlags): void {
  const generation = workInEnvironment('Generating', flags, (snapshot) => snapshot.generate({ ...flags, products }));
  const { ok, blockers } = generation;
  process.exitCode = ok ? EXIT.done : EXIT.problems;
  if (flags.json) printJson(generationReportOf(generation));
  else if (blockers.length > 0) tellProblems(blockers, `${countProblems(blockers)}; nothing was written`);
  else print(summary(generation, flags.check === true));
}
