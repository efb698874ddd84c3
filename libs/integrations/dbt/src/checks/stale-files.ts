import {
  allowingGenerate,
  asGenerated,
  type FileTree,
  generatedFrom,
  type Problem,
  type Product,
  type ProductContext,
  problem,
  type Repo,
  RULES,
  readBytes,
  startOf,
} from '#core';
import { sourcesFiles } from '../committed/port-sources.js';
import { productFiles, type WantedFile } from '../committed/product-files.js';
import { DBT_RULES } from '../rules.js';

/** Always a line that `actual` has. */
function firstDifferingLine(actual: string, wanted: string): number {
  const wantedLines = wanted.split('\n');
  const lines = actual.replace(/\n$/, '').split('\n');
  return lines.findIndex((line, index) => line !== wantedLines[index]) + 1 || lines.length;
}

function staleFile(files: FileTree, { path, render }: WantedFile): Problem[] {
  const stale = (line: number, message: string): Problem[] => [
    allowingGenerate(problem(DBT_RULES.fileStale, { file: path, line, column: 1 }, message)),
  ];
  const content = readBytes(files, path);
  if (content === undefined) return stale(1, 'this dbt file is missing; run `dpb generate` and commit it');
  const [actual, wanted] = [asGenerated(content), render()];
  if (actual === wanted) return [];
  if (generatedFrom(content) === undefined) {
    return stale(1, 'this hand-written file is where a generated one belongs; rename it, then run `dpb generate`');
  }
  return stale(
    firstDifferingLine(actual, wanted),
    'this generated file no longer matches the YAML that it is made from; run `dpb generate` and commit it',
  );
}

export function checkProductFiles(context: ProductContext): Problem[] {
  return (productFiles(context) ?? []).flatMap((file) => staleFile(context.files, file));
}

export function checkSourcesFile(repo: Repo, product: Product): Problem[] {
  return sourcesFiles(repo, product).flatMap((file) => staleFile(repo.files, file));
}

export function orphanProblem(file: string): Problem {
  const message = 'nothing produces this generated file any more; delete it, or run `dpb generate`, which does';
  return allowingGenerate(problem(RULES.generatedOrphan, startOf(file), message));
}
