import { chooseFrom, quoted } from '#core';
import { odcsType } from './declared-types.js';
import type { DeclaredColumn, DeclaredType, KeyColumn } from './model.js';
import { type Keys, rejectNearMisses, rejectOtherWordsForRequired } from './near-miss.js';
import { type Node, rejectRepeats } from './node.js';
import { sqlType } from './sql-type.js';

const ELEMENT_KEYS: Keys = {
  decisive: [
    ...['required', 'primaryKey', 'partitioned', 'physicalName', 'logicalType', 'physicalType', 'logicalTypeOptions'],
    ...['properties', 'items', 'relationships', 'customProperties'],
  ],
  synonyms: { fields: 'properties' },
};
const PROPERTY_KEYS: Keys = {
  ...ELEMENT_KEYS,
  synonyms: { ...ELEMENT_KEYS.synonyms, type: 'logicalType', dataType: 'logicalType', data_type: 'logicalType' },
};
/** Properties without a type are those of an object, or of the objects in an array. */
const HAS_FIELDS: DeclaredType = { name: 'object', means: ['object', 'array', 'map'] };
const DETAILS = ['format', 'timezone', 'dimensions', 'elementType'];

/** A schema object, or a property at any depth. */
export interface Element {
  readonly node: Node;
  readonly id: string | undefined;
  readonly name: string;
  readonly column: DeclaredColumn;
  readonly key: KeyColumn;
  readonly children: readonly Element[];
}

interface Typed {
  readonly type: DeclaredType | undefined;
  /** An array's items have no name, so for a reference their properties count as the array's own. */
  readonly children: readonly Element[];
}

/** The properties as columns. Their object may list those that it requires. */
function fieldsOf(owner: Node, properties: readonly Element[]): DeclaredColumn[] {
  const names = properties.map(({ name }) => name);
  const required = owner.get('logicalTypeOptions').get('required').items();
  const unlisted = required.flatMap((node) => {
    const name = node.requiredText();
    if (name === undefined || names.includes(name)) return [];
    if (names.length === 0) return { name, type: undefined, isMandatory: true };
    return node.reject(`there is no property ${quoted(name)}; ${chooseFrom(name, names)}`) ?? [];
  });
  const isRequired = (name: string): boolean => required.some((node) => node.text() === name);
  return [
    ...properties.map(({ name, column }) => (isRequired(name) ? { ...column, isMandatory: true } : column)),
    ...unlisted,
  ];
}

function readTyped(node: Node, path: readonly string[], minorVersion: number): Typed {
  const isTyped = !node.get('physicalType').isAbsent;
  rejectNearMisses(node, isTyped ? ELEMENT_KEYS : PROPERTY_KEYS);
  rejectNearMisses(node.get('logicalTypeOptions'), { decisive: ['required'] });
  const part = (owner: Node): Typed | undefined =>
    owner.isAbsent || !owner.isMap() ? undefined : readTyped(owner, path, minorVersion);
  const properties = readElements(node.get('properties').maps(), path, minorVersion);
  const [items, key, value] = [node.get('items'), node.get('map').get('key'), node.get('map').get('value')].map(part);
  const fields = fieldsOf(node, properties);

  const implied = (items && 'array') ?? ((key ?? value) && 'map');
  const logical =
    odcsType(node.get('logicalType').text() ?? implied, minorVersion) ?? (fields.length > 0 ? HAS_FIELDS : undefined);
  const physicalName = node.get('physicalType').text()?.trim();
  const physical = physicalName ? sqlType(physicalName) : undefined;
  const type = logical && {
    ...logical,
    hasDetail: DETAILS.some((detail) => !node.get('logicalTypeOptions').get(detail).isAbsent),
    also: physical,
    items: items?.type,
    key: key?.type,
    value: value?.type,
    fields: fields.length > 0 ? fields : undefined,
    hasOpenFields: properties.length === 0,
  };
  return { type: type ?? physical, children: [...properties, ...(items?.children ?? [])] };
}

/** `parent` is the path of the surrounding column: `[]` for a column, and `undefined` for a schema object. */
function readElements(nodes: Node[], parent: readonly string[] | undefined, minorVersion: number): Element[] {
  return nodes.flatMap((node) => {
    const name = node.get('name').requiredText();
    if (name === undefined) return [];
    const physicalName = node.get('physicalName').text() || name;
    const path = parent ? [...parent, physicalName] : [];
    const { type, children } = readTyped(node, path, minorVersion);
    rejectRepeats(children, 'the column', (child) => child.column.name);
    const [isRequired, isKey, isPartition] = ['required', 'primaryKey', 'partitioned'].map(
      (flag) => node.get(flag).boolean() === true,
    );
    const hasPosition = (position: string): boolean => Number(node.get(position).value) > 0;
    const isMandatory = isRequired || isKey || hasPosition('primaryKeyPosition');
    if (!isMandatory) rejectOtherWordsForRequired(node, node.get('required'), "'required: true'");
    const column = {
      name: physicalName,
      type,
      isMandatory,
      isPartition: isPartition || hasPosition('partitionKeyPosition'),
    };
    return [{ node, id: node.get('id').text(), name, column, key: { path, type }, children }];
  });
}

export function readSchemaObjects(root: Node, minorVersion: number): Element[] {
  const objects = readElements(root.get('schema').maps(), undefined, minorVersion);
  rejectRepeats(objects, 'the schema object', ({ name }) => name);
  return objects;
}

export function descendants(element: Element): Element[] {
  return element.children.flatMap((child) => [child, ...descendants(child)]);
}
