import { escapes, joinPath, normalizePath, unique } from '#core';
import { addToYaml } from '../edit/yaml.js';
import { dbtValue, mapsIn, textAt, YamlFile } from '../edit/yaml-file.js';
import { isReadByDbt } from '../reshape/repo-layout.js';
import { readText } from '../text-file.js';
import type { Importing } from './importing.js';
import { filesBelow } from './original.js';

const LISTS = ['packages.yml', 'dependencies.yml'];
const LOCK = 'package-lock.yml';

const packageOf = (item: ReturnType<typeof mapsIn>[number]): string =>
  ['package', 'git', 'local', 'tarball', 'private'].map((key) => textAt(item, key)).find(Boolean) ?? '';

/** A local package inside the project is copied, and one outside is named by its path from the repo. */
function carryLocalPackages({ draft, original, todo }: Importing, list: YamlFile): void {
  for (const item of mapsIn(list.root.get('packages'))) {
    const written = textAt(item, 'local');
    if (written === undefined || written.startsWith('/')) continue;
    const folder = normalizePath(written);
    if (escapes(folder) || draft.has(folder)) item.set('local', normalizePath(joinPath(original.dir, folder)));
    else {
      const files = filesBelow(original, folder, todo).filter(
        (file) => isReadByDbt(file) && !/\/(?:target|dbt_packages)\//.test(file),
      );
      for (const file of files) draft.create(file, readText(original.files, file) ?? '');
    }
  }
}

function carryList(importing: Importing, file: string, text: string): void {
  const { draft, original, todo } = importing;
  const list = new YamlFile(joinPath(original.dir, file), text);
  carryLocalPackages(importing, list);
  const items = mapsIn(list.root.get('packages'));
  const own = LISTS.find((each) => /^packages:/m.test(readText(draft.files, each) ?? ''));
  if (own === undefined || items.length === 0) {
    draft.createIfAbsent(file, list.text());
    const lock = readText(original.files, LOCK);
    if (lock !== undefined && own === undefined && list.text() === text) draft.createIfAbsent(LOCK, lock);
    for (const item of items) todo.add('packages', packageOf(item));
    return;
  }
  const present = mapsIn(new YamlFile(own, readText(draft.files, own) ?? '').root.get('packages'));
  for (const item of items) {
    const other = present.find((each) => packageOf(each) === packageOf(item));
    if (other === undefined) {
      draft.edit(own, (before) => addToYaml(own, before, { path: ['packages'], item: dbtValue(item) }));
      todo.add('packages', packageOf(item));
    } else if (String(other) !== String(item)) todo.add('clash', `the version of the package ${packageOf(item)}`);
  }
}

/** The list of packages, and the other files beside `dbt_project.yml`. */
export function carryProjectFiles(importing: Importing): void {
  const { draft, original, todo } = importing;
  const { files, dir, isRoot, artifacts } = original;
  const built =
    artifacts?.nodes.filter(({ type, isEnabled }) => isEnabled && /^(?:model|seed|snapshot)$/.test(type)) ?? [];
  for (const name of unique(built.map((node) => node.package)))
    if (name !== original.name) todo.add('packageModels', name);
  if (/\bpath\b/.test(readText(files, 'selectors.yml') ?? '')) todo.add('selectors', 'selectors.yml');
  if (isRoot) return;
  for (const file of [...LISTS, 'selectors.yml', 'vars.yml']) {
    const text = readText(files, file);
    if (text === undefined || text === readText(draft.files, file)) continue;
    if (LISTS.includes(file)) carryList(importing, file, text);
    else if (draft.has(file)) todo.add('clash', file);
    else draft.create(file, text);
  }
  for (const folder of ['functions', 'assets'])
    if (files.list(folder)?.length) todo.add('notCopied', joinPath(dir, folder));
}
