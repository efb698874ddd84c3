import { isValueList, isValueMap, type Value, type ValueMap } from '#core';
import { blockYaml } from '../yaml-text.js';
import { asProperties, dataTestsOf } from './data-tests.js';

const DOC_CALL = /\{\{-?\s*doc\(\s*(?:['"]\w+['"]\s*,\s*)?['"](\w+)['"]\s*\)\s*-?\}\}/g;

/** Properties with their tests in today's syntax, and with each `doc()` replaced by its text. */
export function modernised(properties: ValueMap, docs: ReadonlyMap<string, string>): ValueMap {
  const entries = Object.entries(properties).map(([key, value]): [string, Value] => {
    if (key === 'description' && typeof value === 'string') {
      return [key, value.replace(DOC_CALL, (call, name: string) => docs.get(name) ?? call)];
    }
    if (key === 'tests' || key === 'data_tests') return ['data_tests', dataTestsOf(properties).map(asProperties)];
    if ((key !== 'columns' && key !== 'tables') || !isValueList(value)) return [key, value];
    return [key, value.map((item) => (isValueMap(item) ? modernised(item, docs) : item))];
  });
  return Object.fromEntries(entries);
}

export function propertiesFile(section: string, items: readonly ValueMap[]): string {
  return blockYaml({ version: 2, [section]: items });
}
