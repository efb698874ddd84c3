import { readFileSync } from 'node:fs';
import ejs from 'ejs';
import type { Plugin } from 'esbuild';

const ASSET_FILE = /\.(py|sql|ejs)$/;

export function isAsset(file: string): boolean {
  return ASSET_FILE.test(file);
}

/** The JavaScript module for an imported asset: a template becomes a function, anything else its text. */
export function compileAsset(file: string): string {
  const text = readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  if (!file.endsWith('.ejs')) return `export default ${JSON.stringify(text)};`;
  const template = new ejs.Template(text, { strict: true, localsName: 'it', compileDebug: false });
  template.compile();
  return `export default function render(it, escapeFn) {\n${template.source}}`;
}

export const assetPlugin: Plugin = {
  name: 'assets',
  setup: (bundler) => bundler.onLoad({ filter: ASSET_FILE }, ({ path }) => ({ contents: compileAsset(path) })),
};
