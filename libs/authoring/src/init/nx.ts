import { isValueList, isValueMap, joinPath } from '#core';
import type { Draft } from '../draft.js';
import { valueAt } from '../edit/addition.js';
import { addToJson, readJson } from '../edit/json.js';
import type { OuterCheckout } from './checkout.js';

const NX_JSON = 'nx.json';
const PLUGIN = 'datapatchbay/nx';
const EXECUTORS = ['datapatchbay:task', 'datapatchbay:dpb'];
const NEW_WORKSPACE = `{
  "$schema": "./node_modules/nx/schemas/nx-schema.json",
  "plugins": [],
  "neverConnectToCloud": true,
  "analytics": false
}
`;

function hasPlugin(text: string): boolean {
  const plugins = valueAt(readJson(text), ['plugins']);
  return isValueList(plugins) && plugins.some((entry) => (isValueMap(entry) ? entry.plugin : entry) === PLUGIN);
}

/** An entry for an executor, even an empty one, keeps Nx from applying the defaults of a target's name. */
function withOwnDefaults(text: string, executor: string): string {
  const path = ['targetDefaults', executor];
  return valueAt(readJson(text), path) === undefined ? addToJson(NX_JSON, text, { path, value: {} }) : text;
}

/** The way from the repo's root to the nearest folder of the checkout that has an `nx.json`. */
export function nxWorkspaceOf(draft: Draft, checkout: OuterCheckout | undefined): string | undefined {
  const steps = checkout?.pathFromRoot.split('/') ?? [];
  const folders = ['.', ...steps.map((_, index) => steps.slice(0, index + 1).join('/'))];
  return folders.find((folder) => draft.has(joinPath(folder, NX_JSON)));
}

export function addNxPlugin(draft: Draft, workspace = '.'): void {
  if (workspace !== '.') draft.allowInside(workspace);
  const withPlugin = (text: string): string =>
    hasPlugin(text) ? text : addToJson(NX_JSON, text, { path: ['plugins'], item: PLUGIN });
  draft.edit(
    joinPath(workspace, NX_JSON),
    (text) => EXECUTORS.reduce(withOwnDefaults, withPlugin(text)),
    NEW_WORKSPACE,
  );
}
