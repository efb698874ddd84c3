import { isScalar, isSeq, type Scalar, stringify, YAMLMap } from 'yaml';
import { unique, type ValueMap } from '#core';
import { dbtValue, keyOf, mapAt, mapsIn, YamlFile } from '../edit/yaml-file.js';
import { folderConfig } from '../reshape/config.js';
import type { Entry, Layout } from '../reshape/layout.js';
import { listOf, mapOf } from '../reshape/values.js';
import { isForProduct } from './original.js';

// dbt finds a test's folders from the repo's root, where for all else it starts at the model path. So in a product's
// folder, a test in a properties file no longer gets what `dbt_project.yml` sets for its folder.

const sectionsFor = ({ section }: Entry): string[] => (section === 'unit_tests' ? [section] : ['tests', 'data_tests']);

/** What `dbt_project.yml` sets for the entry's tests in these folders. The tags of all levels add up. */
function settingsIn(layout: Layout, entry: Entry, folders: readonly string[]): ValueMap {
  const levels = sectionsFor(entry).flatMap((section) =>
    [...folders, ''].map((_, depth) => folderConfig(layout, section, ['', ...folders.slice(0, depth), ''].join('/'))),
  );
  const tags = unique(levels.flatMap((level) => listOf(level.tags)));
  return Object.assign({}, ...levels, tags.length > 0 && { tags });
}

/** The map of each test's own keys, at any depth. A test that is only a name is given one. */
function testsOf(owner: YAMLMap): YAMLMap[] {
  const own = ['tests', 'data_tests'].flatMap((key) => {
    const list = owner.get(key, true);
    if (!isSeq(list)) return [];
    list.items = list.items.map((test) => (isScalar(test) ? named(test) : test));
    return mapsIn(list).flatMap((test) =>
      test.has('test_name') ? [test] : test.items.map((pair) => mapAt(test, keyOf(pair))),
    );
  });
  return [...own, ...['columns', 'tables', 'versions'].flatMap((key) => mapsIn(owner.get(key, true)).flatMap(testsOf))];
}

function named({ value, comment, commentBefore }: Scalar): YAMLMap {
  const test = Object.assign(new YAMLMap(), { comment, commentBefore });
  mapAt(test, String(value));
  return test;
}

/** A test's own settings win. The old syntax has them beside its arguments. */
function addSettings(test: YAMLMap, settings: ValueMap): void {
  const written = dbtValue(test);
  const own = { ...written, ...mapOf(written.config) };
  for (const [key, value] of Object.entries(settings)) {
    if (key in own && key !== 'tags') continue;
    const merged = key === 'tags' ? unique([...listOf(value), ...listOf(own.tags)]) : value;
    const holder = key in written ? test : mapAt(test, 'config');
    holder.delete(key);
    holder.items.push(...new YamlFile(key, stringify({ [key]: merged }, { version: '1.1' })).root.items);
  }
}

/** Call it while the layout has the original's settings, and its result once it has the repo's. */
export function keepTestSettings(layout: Layout): () => void {
  const before = layout.entries.map(
    (entry) => [entry, settingsIn(layout, entry, entry.path.split('/').slice(1, -1))] as const,
  );
  return () => {
    for (const [entry, settings] of before.filter(([entry]) => isForProduct(entry))) {
      const kept = settingsIn(layout, entry, []);
      const lost = Object.entries(settings).filter(
        ([key, value]) => JSON.stringify(value) !== JSON.stringify(kept[key]),
      );
      if (lost.length === 0) continue;
      for (const test of entry.section === 'unit_tests' ? [entry.map] : testsOf(entry.map))
        addSettings(test, Object.fromEntries(lost));
    }
  };
}
