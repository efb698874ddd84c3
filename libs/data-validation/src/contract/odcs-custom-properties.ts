import { quoted } from '#core';
import type { Policy } from './model.js';
import { nearMissOf } from './near-miss.js';
import { type Node, rejectRepeats } from './node.js';

const VENDORS: readonly unknown[] = ['packata', 'datapatchbay'];
const POLICIES = ['allowAdditionalProperties', 'enforcePropertyOrder'];
const RETIRED_POLICIES = ['propertyMatching', 'propertyOrder'];

interface CustomProperty {
  readonly node: Node;
  readonly name: string;
  readonly hasVendor: boolean;
}

/** Those of our vendors, or of none. Whatever else the list holds is another tool's business. */
function customProperties(owner: Node): CustomProperty[] {
  const list = owner.get('customProperties');
  return (Array.isArray(list.value) ? list.items() : []).flatMap((node) => {
    const [name, vendor] = [node.get('property').value, node.get('vendor')];
    const isOurs = vendor.isAbsent || VENDORS.includes(vendor.value);
    return isOurs && typeof name === 'string' ? [{ node, name, hasVendor: !vendor.isAbsent }] : [];
  });
}

export function customValue(owner: Node, property: string): Node | undefined {
  const found = customProperties(owner).filter(({ name }) => name === property);
  rejectRepeats(found, 'the custom property', ({ name }) => name);
  return found[0]?.node.get('value');
}

/** A short name is too easily that of another tool's property. */
export function rejectMisspeltProperties(owner: Node, known: readonly string[]): void {
  for (const { node, name } of customProperties(owner)) {
    const meant = name.length < 8 ? undefined : nearMissOf(name, known);
    if (meant && !customValue(owner, meant))
      node.reject(`unknown custom property ${quoted(name)}; did you mean ${quoted(meant)}?`);
  }
}

export function readPolicy(object: Node): Policy {
  rejectMisspeltProperties(object, POLICIES);
  for (const { node, name, hasVendor } of customProperties(object)) {
    if (hasVendor && RETIRED_POLICIES.includes(name))
      node.reject(`${quoted(name)} is retired; use ${POLICIES.join(' and ')}`);
  }
  const [allowsAdditional = false, enforcesOrder = true] = POLICIES.map((policy) => {
    const value = customValue(object, policy);
    return value?.isAbsent ? value.mustBe('true or false') : value?.boolean();
  });
  return { allowsAdditional, enforcesOrder };
}

export function rejectMisplacedPolicies(owner: Node): void {
  for (const { node, name, hasVendor } of customProperties(owner)) {
    if (hasVendor && POLICIES.includes(name))
      node.reject(`${quoted(name)} has no effect here; move it to a schema object`);
  }
}
