import { Document, isScalar, isSeq, visit } from 'yaml';
import { portableYaml, type Value, type ValueMap } from '#core';

/** These files are the user's own, so a number stays as it was typed. */
function documentOf(value: Value): Document {
  return new Document(
    value,
    portableYaml(({ text }) => text),
  );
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
