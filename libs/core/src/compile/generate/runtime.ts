import { createHash } from 'node:crypto';
import type { GeneratedFile } from '../../model/plugin/executor.js';
import { joinPath } from '../../syntax/files/paths.js';
import { lazy } from '../../syntax/lazy.js';
import { generatedHeader } from './header.js';
import SOURCES from './runtime.folder';

export const RUNTIME_FOLDER = '_dpb';

const header = (file: string): string => generatedHeader(file.endsWith('.sql') ? '--' : '#', 'its run-time package');

const modules = lazy((): GeneratedFile[] =>
  Object.entries(SOURCES).map(([path, text]) => ({ path, text: header(path) + text })),
);

/** What a pipeline is made for. `load.py` works out the same digest from the files that `RECORD` lists. */
export const runtimeDigest = lazy((): string =>
  modules()
    .reduce((hash, { text }) => hash.update(text), createHash('sha256'))
    .digest('hex')
    .slice(0, 16),
);

const packageFiles = lazy((): GeneratedFile[] => {
  const listing = (path: string, lines: readonly string[]): GeneratedFile => ({
    path,
    text: `${header(path)}${lines.join('\n')}\n`,
  });
  return [
    // Airflow would take each module for a DAG file. The pattern works as a glob and as a regular expression.
    listing('.airflowignore', ['[a-z_]*.py']),
    listing('RECORD', Object.keys(SOURCES)),
    ...modules(),
  ];
});

/** The Python run-time, which is the same in every repo of a release. */
export function runtimeFiles(outputDir: string): GeneratedFile[] {
  return packageFiles().map(({ path, text }) => ({ path: joinPath(outputDir, `${RUNTIME_FOLDER}/${path}`), text }));
}

/** One module of the run-time, for a file that inlines it. */
export function runtimeSource(path: string): string {
  const source = SOURCES[path];
  if (source === undefined) throw new Error(`the run-time has no module ${path}`);
  return source;
}

export function runtimePaths(outputDir: string): string[] {
  return runtimeFiles(outputDir).map(({ path }) => path);
}
