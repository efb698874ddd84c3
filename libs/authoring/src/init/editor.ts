import { joinPath, type RootSettings } from '#core';
import type { Draft } from '../draft.js';
import { addToJson } from '../edit/json.js';

const SETTINGS = '.vscode/settings.json';
const EXTENSIONS = '.vscode/extensions.json';
const SCHEMAS = './node_modules/datapatchbay/dist/schemas';

/** Tells yaml-language-server which schema a file has. */
export function addEditorSettings(draft: Draft, { productsDir }: RootSettings): void {
  const product = joinPath(productsDir.value, '*');
  const port = `${product}/{inputs,outputs}/*`;
  const patterns = {
    root: ['datapatchbay.{yaml,yml}'],
    dataproduct: [`${product}/dataproduct.{yaml,yml}`],
    port: [`${port}/port.{yaml,yml}`],
    table: [`${port}/!(port.yaml|port.yml)`],
  };
  for (const [kind, value] of Object.entries(patterns)) {
    draft.edit(SETTINGS, (text) =>
      addToJson(SETTINGS, text, { path: ['yaml.schemas', `${SCHEMAS}/${kind}.json`], value }),
    );
  }
  draft.edit(EXTENSIONS, (text) =>
    addToJson(EXTENSIONS, text, { path: ['recommendations'], item: 'redhat.vscode-yaml' }),
  );
}
