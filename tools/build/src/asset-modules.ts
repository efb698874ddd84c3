import { readFileSync } from 'node:fs';
import path from 'node:path';
import ejs from 'ejs';
import type { Plugin } from 'esbuild';
import fg from 'fast-glob';

const ASSET_FILE = /\.(py|sql|ejs|folder)$/;

export function isAsset(file: string): boolean {
  return ASSET_FILE.test(file);
}

const textOf = (file: string): string => readFileSync(file, 'utf8').replaceAll('\r\n', '\n');

function sourcesIn(folder: string): Record<string, string> {
  const files = fg.sync('**/*.{py,sql}', { cwd: folder }).sort();
  return Object.fromEntries(files.map((file) => [file, textOf(path.join(folder, file))]));
}

/**
 * The JavaScript module for an imported asset. A template becomes a function, a `.folder` file the sources in the
 * folder that it names, and anything else its text.
 */
export function compileAsset(file: string): string {
  const text = textOf(file);
  if (file.endsWith('.folder'))
    return `export default ${JSON.stringify(sourcesIn(path.resolve(file, '..', text.trim())))};`;
  if (!file.endsWith('.ejs')) return `export default ${JSON.stringify(text)};`;
  const template = new ejs.Template(text, { strict: true, localsName: 'it', compileDebug: false });
  template.compile();
  return `export default function render(it, escapeFn) {\n${template.source}}`;
}

export const assetPlugin: Plugin = {
  name: 'assets',
  setup: (bundler) => bundler.onLoad({ filter: ASSET_FILE }, ({ path }) => ({ contents: compileAsset(path) })),
};
