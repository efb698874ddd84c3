import { quoted } from '#core';
import { odcsType } from './declared-types.js';
import type { DeclaredColumn, KeyColumn } from './model.js';
import { type Node, rejectRepeats } from './node.js';

/** In another spelling these would be ignored, and a check would silently be lost. */
const DECISIVE_KEYS = ['required', 'physicalName', 'logicalType', 'properties', 'relationships', 'customProperties'];

/** A schema object, or a property at any depth. */
export interface Element {
  readonly node: Node;
  readonly id: string | undefined;
  readonly name: string;
  readonly column: DeclaredColumn;
  readonly key: KeyColumn;
  readonly children: readonly Element[];
}

function rejectMisspeltKeys(node: Node): void {
  for (const key of node.keys) {
    const letters = key.toLowerCase().replace(/[_ -]/g, '');
    const meant = DECISIVE_KEYS.find((known) => known !== key && known.toLowerCase() === letters);
    if (meant) node.get(key).reject(`unknown key ${quoted(key)}; did you mean ${quoted(meant)}?`);
  }
}

/** An array's items have no name, so their properties count as the array's own. */
function childNodes(node: Node): Node[] {
  const items = node.get('items');
  return [...node.get('properties').maps(), ...(items.isAbsent ? [] : childNodes(items))];
}

/** `parent` is the path of the surrounding column: `[]` for a column, and `undefined` for a schema object. */
function readElements(nodes: Node[], parent: readonly string[] | undefined, minorVersion: number): Element[] {
  return nodes.flatMap((node) => {
    rejectMisspeltKeys(node);
    const name = node.get('name').requiredText();
    if (name === undefined) return [];
    const physicalName = node.get('physicalName').text() || name;
    const path = parent ? [...parent, physicalName] : [];
    const type = odcsType(node.get('logicalType').text(), minorVersion);
    const column = { name: physicalName, type, isMandatory: node.get('required').boolean() === true };
    const children = readElements(childNodes(node), path, minorVersion);
    rejectRepeats(children, 'the column', (child) => child.column.name);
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
