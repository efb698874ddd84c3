import { counted, isError, unique } from '#core';
import { blocks, type Change, type Diff, type Reach } from '../model.js';
import { deprecationChanged } from '../rules/deprecations.js';
import { DIFF_RULES } from '../rules/problems.js';

/** The changes as a report groups them. */
export function sectionsOf({ changes }: Diff): Record<'breaking' | 'accepted' | 'access' | 'safe', Change[]> {
  return {
    breaking: changes.filter(blocks),
    accepted: changes.filter(({ accepted }) => accepted !== undefined),
    access: changes.filter((change) => change.class === 'access'),
    safe: changes.filter((change) => change.class === 'safe'),
  };
}

/** Such as `1 breaking change, 2 safe changes`. It never gives the all-clear for what was not compared. */
export function verdictOf(diff: Diff): string {
  const counts = Object.entries(sectionsOf(diff))
    .filter(([, changes]) => changes.length > 0)
    .map(([name, changes]) => counted(changes.length, `${name === 'accepted' ? 'accepted breaking' : name} change`));
  const filesWith = ({ id }: { id: string }): number =>
    unique(diff.problems.filter(({ rule }) => rule === id).map(({ file }) => file)).length;
  const gaps: [count: number, noun: string, rest: string][] = [
    [diff.problems.filter(isError).length, 'problem', 'to fix first'],
    [filesWith(DIFF_RULES.productInvalid), 'invalid file', 'in the working tree'],
    [filesWith(DIFF_RULES.baseUnreadable), 'part', 'of the base could not be compared'],
  ];
  const caveats = gaps.filter(([count]) => count > 0).map(([count, noun, rest]) => `${counted(count, noun)} ${rest}`);
  return [...counts, ...caveats].join(', ') || 'no changes';
}

export function shortCommit({ base }: Diff): string {
  return base.commit.slice(0, 7);
}

export interface Named {
  readonly name: string;
  /** The owners of a product. */
  readonly owners: readonly string[];
}

/** A safe change concerns nobody, unless it asks readers to move. */
export function showsReach(change: Change): boolean {
  return change.class !== 'safe' || change.kind === deprecationChanged.id;
}

/** The parts of a reach that are not empty, each under its label. */
export function partsOf({ products, dbtModels, columns, roles, downstream }: Reach): [string, Named[]][] {
  const withOwners = ({ product, owner, technicalOwner }: Reach['products'][number]): Named => ({
    name: product,
    owners: unique([owner, technicalOwner].filter((name) => name !== undefined)),
  });
  const parts: [string, Named[]][] = [
    ['Read by', products.map(withOwners)],
    ['dbt models', dbtModels.map(({ model }) => ({ name: model, owners: [] }))],
    ['Columns', columns.map((name) => ({ name, owners: [] }))],
    ['Roles', roles.map((name) => ({ name, owners: [] }))],
    ['Further downstream', downstream.map(withOwners)],
  ];
  return parts.filter(([, items]) => items.length > 0);
}
