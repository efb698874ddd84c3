import { Document, isScalar, isSeq, type ScalarTag, visit } from 'yaml';
import { ExactNumber, type Value, type ValueMap } from '#core';

const EXACT_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: (text) => text,
  stringify: ({ value }) => String(value),
};

/** Quoted wherever YAML 1.1, which dbt reads, or 1.2 would take a text for something else. */
function documentOf(value: Value): Document {
  return new Document(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false, customTags: [EXACT_NUMBER] });
}

export function blockYaml(value: Value): string {
  const document = documentOf(value);
  visit(document, {
    Pair: (_, { key, value: list }) => {
      const isShortList = isScalar(key) && ['rules', 'values'].includes(String(key.value));
      if (isShortList && isSeq(list) && list.items.every(isScalar)) list.flow = true;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

export function flowYaml(value: Value): string {
  return documentOf(value).toString({ lineWidth: 0, collectionStyle: 'flow' }).trimEnd();
}

/** Without the keys that have nothing to say: no value, an empty text, list or map. */
export function filled(map: Readonly<Record<string, Value | undefined>>): ValueMap {
  const says = (entry: [string, Value | undefined]): entry is [string, Value] =>
    !['null', '""', '[]', '{}'].includes(JSON.stringify(entry[1] ?? null));
  return Object.fromEntries(Object.entries(map).filter(says));
}

/** One of the four kinds of file. */
export function contractFile(content: ValueMap): string {
  return blockYaml({ schema_version: 1, ...content });
}
