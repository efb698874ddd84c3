import { quoted, suggest } from '#core';
import type { DataFinding } from '../report/report.js';
import type { Relationship } from './model.js';
import type { Node } from './node.js';
import { isExternal, type Resolved, resolveReference } from './odcs-reference.js';
import { descendants, type Element } from './odcs-schema.js';
import { externalReference, keysAgreeInLength, paired } from './relationship.js';

type End = Resolved<Element> | undefined;

function innerRelationships(node: Node): Node[] {
  const parts = [node.get('items'), node.get('map').get('key'), node.get('map').get('value')];
  return parts
    .filter((part) => !part.isAbsent && part.isMap())
    .flatMap((part) => [...part.get('relationships').maps(), ...innerRelationships(part)]);
}

/** Reads the relationships that are written on one schema object and its properties. */
export function readRelationships(
  object: Element,
  objects: readonly Element[],
): { relationships: Relationship[]; unsupported: DataFinding[] } {
  const relationships: Relationship[] = [];
  const unsupported: DataFinding[] = [];

  function resolve(node: Node): End {
    const reference = node.requiredText();
    if (reference === undefined) return undefined;
    const [found, ...others] = resolveReference(objects, reference);
    if (others.length > 0)
      return node.reject(`${quoted(reference)} fits several properties; give each its own id, and refer to that`);
    if (found) return found;
    if (isExternal(reference)) {
      unsupported.push(externalReference(node, reference));
      return undefined;
    }
    const known = objects.flatMap(({ name, children }) => children.map((child) => `${name}.${child.name}`));
    const fix = suggest(reference, known, "write 'object.property' by name, or 'schema/<id>/properties/<id>'");
    return node.reject(`${quoted(reference)} refers to nothing in this contract; ${fix}`);
  }

  function objectOf(node: Node, ends: readonly End[]): string | undefined {
    if (ends.includes(undefined)) return undefined;
    const [name, ...others] = new Set(ends.map((end) => end?.object.name));
    return others.length === 0 ? name : node.reject('the columns of a composite key must be in one schema object');
  }

  function add(node: Node, from: readonly End[]): void {
    const to = node.get('to').oneOrMany().map(resolve);
    if (!keysAgreeInLength(node, from, to)) return;
    const type = node.get('type').text() ?? 'foreignKey';
    const [source, target] = [objectOf(node, from), objectOf(node, to)];
    if (type !== 'foreignKey') {
      const message = `a relationship of type ${quoted(type)} cannot be checked; only 'foreignKey' can`;
      unsupported.push(node.finding('Unsupported', 'RELATIONSHIP_UNSUPPORTED', message));
    } else if (source !== undefined && target !== undefined) {
      const keys = (ends: readonly End[]) => ends.map((end) => end?.property.key);
      relationships.push({ source, target, pairs: paired(keys(from), keys(to)) });
    }
  }

  for (const node of object.node.get('relationships').maps()) add(node, node.get('from').oneOrMany().map(resolve));
  for (const property of descendants(object)) {
    for (const node of property.node.get('relationships').maps()) {
      if (node.get('from').isAbsent) add(node, [{ object, property }]);
      else node.get('from').reject("a relationship on a property starts at that property; remove 'from'");
    }
    for (const node of innerRelationships(property.node)) {
      const message = "a relationship on a list's items, or on a map's keys or values, cannot be checked";
      unsupported.push(node.finding('Unsupported', 'RELATIONSHIP_UNSUPPORTED', message));
    }
  }
  return { relationships, unsupported };
}
