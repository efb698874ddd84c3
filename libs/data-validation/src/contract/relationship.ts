import { counted, quoted } from '#core';
import type { DataFinding } from '../report/report.js';
import type { KeyColumn, Relationship } from './model.js';
import type { Node } from './node.js';

export function externalReference(node: Node, reference: string): DataFinding {
  const message = `${quoted(reference)} is outside this contract, and no other is ever opened; declare the target here, or remove the relationship`;
  return node.finding('Unsupported', 'EXTERNAL_REFERENCE', message);
}

export function keysAgreeInLength(node: Node, from: readonly unknown[], to: readonly unknown[]): boolean {
  if (from.length > 0 && from.length === to.length) return true;
  node.reject(
    `the relationship leads from ${counted(from.length, 'column')} to ${to.length}; both sides need the same number, and at least one`,
  );
  return false;
}

/** A column that is `undefined` has been rejected, so the contract will not be used. */
export function paired(
  from: readonly (KeyColumn | undefined)[],
  to: readonly (KeyColumn | undefined)[],
): Relationship['pairs'] {
  return from.flatMap((source, index) => (source && to[index] ? [{ from: source, to: to[index] }] : []));
}
