import { asGenerated, type FileTree, generatedFrom, perProduct, type Rule, readBytes, type Violation } from '#core';
import { sourcesFiles } from '../committed/port-sources.js';
import { productFiles, type WantedFile } from '../committed/product-files.js';
import { schemaMacroFiles } from '../project/schema-macro.js';

/** Always a line that `actual` has. */
function firstDifferingLine(actual: string, wanted: string): number {
  const wantedLines = wanted.split('\n');
  const lines = actual.replace(/\n$/, '').split('\n');
  return lines.findIndex((line, index) => line !== wantedLines[index]) + 1 || lines.length;
}

function staleFile(files: FileTree, { path, render }: WantedFile): Violation[] {
  const stale = (line: number, cause: string, fix = 'run `dpb generate` and commit it'): Violation[] => [
    { at: { file: path, line, column: 1 }, cause, fix, allowsGenerate: true },
  ];
  const content = readBytes(files, path);
  if (content === undefined) return stale(1, 'this dbt file is missing');
  const [actual, wanted] = [asGenerated(content), render()];
  if (actual === wanted) return [];
  if (generatedFrom(content) === undefined) {
    return stale(1, 'this hand-written file is where a generated one belongs', 'rename it, then run `dpb generate`');
  }
  return stale(
    firstDifferingLine(actual, wanted),
    'this generated file no longer matches the YAML that it is made from',
  );
}

/** The sources file repeats the tables of other products, so the aggregate judges it. */
const staleSources = perProduct('dbt-stale-sources', (repo, product) =>
  sourcesFiles(repo, product).flatMap((file) => staleFile(repo.files, file)),
);

export const fileStale: Rule = {
  id: 'dbt-file-stale',
  severity: 'error',
  scope: 'product',
  failsWhen:
    'A properties, group, sources, test or macro file is missing, or differs from what `dpb generate` would write.',
  why: 'dbt would enforce another contract than the one in the table file.',
  fix: 'Run `dpb generate` and commit the result.',
  stage: 'generated',
  checkProduct: (context) => (productFiles(context) ?? []).flatMap((file) => staleFile(context.files, file)),
  checkRepo: (repo) => [
    ...repo.folders.flatMap((folder) => staleSources(repo, folder)),
    ...schemaMacroFiles(repo).flatMap((file) => staleFile(repo.files, file)),
  ],
};
