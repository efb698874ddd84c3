import { isMap, isNode, isSeq, Pair, Scalar, type YAMLMap, YAMLSeq } from 'yaml';
import { isInside, normalizePath } from '#core';
import { DBT_PROJECT, type PathKind, pathsOf } from '#integrations';
import { dbtValue, keyOf, mapAt, YamlFile } from '../edit/yaml-file.js';
import { PLACEMENT } from '../reshape/config.js';
import { readText } from '../text-file.js';
import type { Importing } from './importing.js';
import { SOURCE_SEEDS } from './source-seeds.js';

/** The sections of `dbt_project.yml` that configure by project and folder. */
const SECTIONS = [
  'models',
  'seeds',
  'snapshots',
  'tests',
  'data_tests',
  'unit_tests',
  'sources',
  'exposures',
  'metrics',
  'semantic-models',
  'saved-queries',
];
/** Keys that say nothing about what is built, or that the repo decides. */
const NOT_CARRIED =
  /^(?:name|version|config-version|profile|clean-targets|dbt-cloud|anchors|(?:model|seed|test|macro|snapshot|analysis|docs|asset|function)-paths|.*-path)$/;
const LISTS = ['on-run-start', 'on-run-end', 'dispatch'];
const PRODUCT_KINDS: readonly PathKind[] = ['model', 'seed', 'snapshot', 'test'];

const isSetting = (pair: Pair): boolean => keyOf(pair).startsWith('+') || !isMap(pair.value);
const itemsOf = (value: unknown): unknown[] => (isSeq(value) ? value.items : isNode(value) ? [value] : []);

function dropSettings(map: unknown, keys: readonly string[]): void {
  if (!isMap(map)) return;
  map.items = map.items.filter((pair) => {
    const key = keyOf(pair);
    if (isSetting(pair) || key === 'grants') return !keys.includes(key.replace(/^\+\s*/, ''));
    dropSettings(pair.value, keys);
    return isMap(pair.value) && pair.value.items.length > 0;
  });
}

/** A schema stays for what is outside the products: the models of packages, and seeds that fill sources. */
function dropPlacement(root: YAMLMap, name: string, hasSourceSeeds: boolean): void {
  const access = PLACEMENT.filter((key) => key !== 'schema' && key !== 'database');
  for (const section of ['models', 'seeds', 'snapshots']) {
    dropSettings(root.getIn([section, name]), section === 'seeds' && hasSourceSeeds ? access : PLACEMENT);
    dropSettings(root.get(section), access);
  }
}

/** Adds the pairs that a map lacks. `differs` hears of each that it has with another value. */
function mergeMaps(into: YAMLMap, from: readonly Pair[], differs: (key: string) => void): void {
  for (const pair of from) {
    const key = keyOf(pair);
    const present = into.get(key, true);
    if (present === undefined) into.items.push(pair);
    else if (isMap(present) && isMap(pair.value))
      mergeMaps(present as YAMLMap, pair.value.items, (inner) => differs(`${key}.${inner}`));
    else if (String(present) !== String(pair.value)) differs(key);
  }
  into.flow &&= from.length === 0;
}

/** In a repo that has models of its own, the project's files and settings go below a folder of its name. */
function nestSection(
  { original: { name }, layout, todo }: Importing,
  into: YAMLMap,
  section: string,
  from: YAMLMap,
): void {
  const own = from.get(name);
  const settings = new Map(
    [...from.items.filter(isSetting), ...(isMap(own) ? own.items : [])].map((pair) => [keyOf(pair), pair]),
  );
  const inherited = [into.get(section), into.getIn([section, layout.projectName])].flatMap((map) =>
    isMap(map) ? map.items.filter(isSetting) : [],
  );
  const has = (key: string): boolean => settings.has(key) || settings.has(`+${key}`);
  for (const key of inherited.map((pair) => keyOf(pair).replace(/^\+/, ''))) {
    if (key === 'materialized' && !has(key))
      settings.set(`+${key}`, new Pair(new Scalar(`+${key}`), new Scalar('view')));
    if (!has(key) && key !== 'schema') todo.add('setting', `${section}.+${key}`);
  }
  const differs = (key: string): void => todo.add('setting', `${section}.${key}`);
  const ofPackages = from.items.filter((pair) => !isSetting(pair) && keyOf(pair) !== name);
  if (settings.size > 0) mergeMaps(mapAt(into, section, layout.projectName, name), [...settings.values()], differs);
  if (ofPackages.length > 0) mergeMaps(mapAt(into, section), ofPackages, differs);
}

function mergeInto(importing: Importing, into: YAMLMap, from: YAMLMap, isNested: boolean): void {
  const { original, layout, todo } = importing;
  const scoped = from.getIn(['vars', original.name], true);
  if (isMap(scoped) && layout.projectName !== original.name) {
    from.deleteIn(['vars', original.name]);
    from.setIn(['vars', layout.projectName], scoped);
  }
  for (const pair of from.items) {
    const key = keyOf(pair);
    if (isNested && SECTIONS.includes(key)) continue;
    if (LISTS.includes(key) && into.has(key)) {
      const items = new Map(
        [...itemsOf(into.get(key, true)), ...itemsOf(pair.value)].map((item) => [String(item), item]),
      );
      into.set(key, Object.assign(new YAMLSeq(), { items: [...items.values()] }));
    } else if (!NOT_CARRIED.test(key)) mergeMaps(into, [pair], (setting) => todo.add('setting', setting));
  }
  for (const section of isNested ? SECTIONS : []) {
    const written = from.get(section);
    if (isMap(written) || into.has(section)) nestSection(importing, into, section, mapAt(from, section));
  }
}

function setList(root: YAMLMap, key: string, entries: readonly string[]): void {
  root.set(
    root.has(key) ? key : new Scalar(key),
    Object.assign(new YAMLSeq(), { items: entries.map((entry) => new Scalar(entry)), flow: entries.length === 0 }),
  );
}

/** dbt would find each model twice, so it stops reading the folders that the products have copies of. */
function leaveOriginalFolders({ original, layout, todo }: Importing): void {
  for (const kind of PRODUCT_KINDS) {
    const all = pathsOf(layout.project, kind);
    const left = all.filter((folder) => !isInside(original.productsDir, folder) && folder !== SOURCE_SEEDS);
    const present = left.filter((folder) => original.files.list(normalizePath(folder)) !== undefined);
    for (const folder of present) todo.add('originals', folder);
    if (present.length > 0)
      setList(
        layout.projectFile.root,
        `${kind}-paths`,
        all.filter((folder) => !left.includes(folder)),
      );
  }
}

/** Makes the repo's `dbt_project.yml`, with the original's settings in it, the layout's project. */
export function joinProjects(
  importing: Importing,
  { isNested, hasSourceSeeds }: { isNested: boolean; hasSourceSeeds: boolean },
): void {
  const { draft, original, layout, existing, todo } = importing;
  const from = layout.projectFile.root;
  dropPlacement(from, original.name, hasSourceSeeds);
  for (const key of ['on-run-start', 'on-run-end']) if (itemsOf(from.get(key, true)).length > 0) todo.add('hooks', key);
  if (original.isRoot) leaveOriginalFolders(importing);
  else {
    layout.projectFile = new YamlFile(DBT_PROJECT, readText(draft.files, DBT_PROJECT) ?? '');
    if (isNested) layout.projectName = existing.projectName;
    layout.projectFile.root.set('name', layout.projectName);
    mergeInto(importing, layout.projectFile.root, from, isNested);
  }
  const { root } = layout.projectFile;
  const seedPaths = pathsOf(dbtValue(root), 'seed').filter(
    (folder) => folder !== SOURCE_SEEDS && draft.files.list(folder),
  );
  if (hasSourceSeeds) setList(root, 'seed-paths', [...seedPaths, SOURCE_SEEDS]);
  layout.project = dbtValue(root);
}
