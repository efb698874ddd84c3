import { chooseFrom, quoted } from '#core';
import { NoStructure } from '../report/diagnostic.js';
import type { DataFinding } from '../report/report.js';
import { type Linked, type Resource, readResource } from './data-package-resource.js';
import type { Contract, KeyColumn, Relationship } from './model.js';
import { rejectNearMisses } from './near-miss.js';
import { type Node, rejectRepeats } from './node.js';
import { externalReference, keysAgreeInLength, paired } from './relationship.js';

/** How version 1, and the drafts before it, refer to the resource itself. */
const SELF = ['', 'self'];

function keyColumn(node: Node, { name: resource, columns }: Resource): KeyColumn | undefined {
  const name = node.requiredText();
  if (name === undefined) return undefined;
  if (columns instanceof NoStructure) return { path: [name], type: undefined };
  const column = columns.find((declared) => declared.name === name);
  if (column) return { path: [name], type: column.type };
  const names = columns.map((declared) => declared.name);
  return node.reject(`${quoted(resource)} has no field ${quoted(name)}; ${chooseFrom(name, names)}`);
}

function readForeignKey(
  key: Node,
  source: Resource,
  resources: readonly Resource[],
): Relationship | DataFinding | undefined {
  const reference = key.get('reference');
  rejectNearMisses(reference, { decisive: ['resource'] });
  if (!reference.isMap()) return undefined;
  const from = key
    .get('fields')
    .oneOrMany()
    .map((node) => keyColumn(node, source));
  const to = reference.get('fields').oneOrMany();
  if (!keysAgreeInLength(key, from, to)) return undefined;
  const otherPackage = reference.get('package').text() || reference.get('datapackage').text();
  if (otherPackage) return externalReference(reference, otherPackage);

  const wanted = reference.get('resource').text() ?? '';
  const target = resources.find(({ name }) => name === wanted) ?? (SELF.includes(wanted) ? source : undefined);
  if (!target) {
    const names = resources.map(({ name }) => name);
    return reference.get('resource').reject(`there is no resource ${quoted(wanted)}; ${chooseFrom(wanted, names)}`);
  }
  return {
    source: source.name,
    target: target.name,
    pairs: paired(
      from,
      to.map((node) => keyColumn(node, target)),
    ),
  };
}

export function readDataPackage(root: Node, linked: Linked): Contract {
  const list = root.get('resources');
  if (list.isAbsent || (Array.isArray(list.value) && list.value.length === 0))
    list.mustBe('a list of at least one resource');
  const isTabular = /tabular-data-package/.test(String(root.get('profile').text()));
  const resources = list.maps().map((node) => readResource(node, linked, isTabular));
  rejectRepeats(
    resources.filter(({ name }) => name !== ''),
    'the resource',
    ({ name }) => name,
  );
  const keys = resources.map((resource) =>
    resource.foreignKeys.flatMap((key) => readForeignKey(key, resource, resources) ?? []),
  );
  return {
    assets: resources.map((resource, index) => ({
      ...resource,
      unsupported: keys[index]?.filter((key) => 'code' in key) ?? [],
    })),
    relationships: keys.flat().filter((key) => 'pairs' in key),
  };
}
