import type { SchemaElement, SchemaTree } from 'hyparquet';
import type { ColumnType, ObservedColumn, Shape } from './observation.js';

/** Logical, converted and physical types, without a width or unit at their end. */
const TYPES: Partial<Record<string, ColumnType>> = {
  STRING: 'string',
  UTF8: 'string',
  ENUM: 'string',
  UUID: 'string',
  JSON: 'json',
  BYTE_ARRAY: 'binary',
  FIXED_LEN_BYTE_ARRAY: 'binary',
  BOOLEAN: 'boolean',
  INTEGER: 'integer',
  INT: 'integer',
  UINT: 'integer',
  INT32: 'integer',
  INT64: 'integer',
  FLOAT: 'number',
  FLOAT16: 'number',
  DOUBLE: 'number',
  DATE: 'date',
  TIME: 'time',
  TIMESTAMP: 'timestamp',
  INT96: 'timestamp',
  INTERVAL: 'duration',
  MAP: 'map',
  MAP_KEY_VALUE: 'map',
  GROUP: 'object',
};

function annotationOf({ logical_type, converted_type, type }: SchemaElement): string {
  // Writers give an interval the logical type of a column that is always null, having no other.
  if (converted_type === 'INTERVAL') return converted_type;
  // A logical type that is newer than the reader has no name.
  if (logical_type) return logical_type.type ?? 'UNKNOWN';
  return (converted_type ?? type ?? 'GROUP').replace(/_(\d+|MILLIS|MICROS)$/, '');
}

function listOf(items: Shape): Shape {
  const { type, fields } = items;
  return { type: type === 'integer' || type === 'number' ? 'vector' : 'array', items, ...(fields && { fields }) };
}

/** Old writers leave out the middle level of a list, so that the repeated child is itself the element. */
function elementOf(list: SchemaTree): Shape {
  const [repeated] = list.children;
  if (!repeated) return { type: 'unsupported' };
  const [only, ...others] = repeated.children;
  const isLegacy =
    !only ||
    others.length > 0 ||
    only.element.repetition_type === 'REPEATED' ||
    ['array', `${list.element.name}_tuple`].includes(repeated.element.name);
  return isLegacy ? singleShape(repeated) : shapeOf(only);
}

function singleShape(node: SchemaTree): Shape {
  const { logical_type, scale } = node.element;
  const annotation = annotationOf(node.element);
  if (annotation === 'LIST') return listOf(elementOf(node));
  if (annotation === 'DECIMAL') {
    return { type: (logical_type?.type === 'DECIMAL' ? logical_type.scale : scale) ? 'number' : 'integer' };
  }
  const type = TYPES[annotation] ?? 'unsupported';
  const [key, value] = type === 'map' ? (node.children[0]?.children ?? []).map(shapeOf) : [];
  if (key) return { type, key, ...(value && { value }) };
  return type === 'object' ? { type, fields: columnsOf(node) } : { type };
}

function shapeOf(node: SchemaTree): Shape {
  return node.element.repetition_type === 'REPEATED' ? listOf(singleShape(node)) : singleShape(node);
}

export function columnsOf(group: SchemaTree): ObservedColumn[] {
  return group.children.map((child) => ({ name: child.element.name, ...shapeOf(child) }));
}
