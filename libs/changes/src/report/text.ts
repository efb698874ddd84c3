import { formatProblem, listed, memoizeWeakly, type Problem, printable } from '#core';
import { blocks, type Change, type Diff, type Reach } from '../model.js';
import { ACCEPTED_FILE } from '../rules/rule.js';
import { type Named, partsOf, shortCommit, showsReach, verdictOf } from './wording.js';

const shown = ({ name, owners }: Named): string => (owners.length > 0 ? `${name} (${owners.join(', ')})` : name);

const reachLines = memoizeWeakly((reach: Reach) =>
  partsOf(reach).map(([label, items]) => `${label.toLowerCase()}: ${listed(items.map(shown))}`),
);

function detailsOf(change: Change): string[] {
  return [
    ...(showsReach(change) ? reachLines(change.reach) : []),
    ...change.notes.map((note) => `note: ${note}`),
    ...(change.accepted === undefined ? [] : [`accepted: ${change.accepted}`]),
    ...(blocks(change) ? [`to accept it, add to ${ACCEPTED_FILE}: ${change.id} <reason>`] : []),
  ];
}

/** A change in the shape of a problem, with all there is to say in its message. */
export function changeAsProblem(change: Change): Problem {
  const { file, line, column, kind } = change;
  const message = printable([`${change.class}: ${change.message}`, ...detailsOf(change)].join('; '));
  return { file, line, column, rule: kind, severity: blocks(change) ? 'error' : 'warning', message };
}

/** All that a reviewer must see: errors are what fails the comparison, and safe changes are left out. */
export function diffProblems({ changes, problems }: Diff): Problem[] {
  return [...problems, ...changes.filter((change) => change.class !== 'safe').map(changeAsProblem)];
}

export function diffSummary(diff: Diff): string {
  return printable(`compared with ${diff.base.ref} (${shortCommit(diff)}): ${verdictOf(diff)}`);
}

/** The report for a terminal. */
export function formatDiff(diff: Diff): string {
  const changes = diff.changes.flatMap((change) => [
    `${change.file}:${change.line}: ${change.class}: ${change.message} [${change.kind}]`,
    ...detailsOf(change).map((detail) => `    ${detail}`),
  ]);
  return [...changes.map(printable), ...diff.problems.map(formatProblem), diffSummary(diff)].join('\n');
}
