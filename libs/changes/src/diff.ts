import { compareText, DpbError, inReportOrder, isDate, isError, memoize, quoted, type Repo } from '#core';
import type { Lineage } from '#lineage';
import { applyAcceptances } from './acceptance.js';
import { baseFault, contractFaults, validationWarnings } from './base/faults.js';
import { openBase } from './base/open.js';
import { foldersToCompare } from './base/scope.js';
import { compare } from './compare/comparison.js';
import { type Difference, idOf } from './compare/difference.js';
import { blocks, type Change, type Diff, type Reach } from './model.js';
import { reachFinder } from './reach/reach.js';
import { RULES } from './rules/index.js';
import type { ChangeRule } from './rules/rule.js';

export interface DiffOptions {
  /** A git ref. The default is `NX_BASE`, then the default branch. */
  readonly base?: string | undefined;
  /** The day against which `deprecated` dates are held, as `YYYY-MM-DD`. The default is today, in UTC. */
  readonly today?: string | undefined;
}

const CLASS_ORDER = ['breaking', 'access', 'safe'];

function asChange(rule: ChangeRule, difference: Difference, reach: Reach): Change {
  const { place, at, message, note } = difference;
  const position = 'position' in at ? at.position() : at;
  const notes = note === undefined ? [] : [note];
  return { id: idOf(rule.id, difference), kind: rule.id, class: rule.class, place, ...position, message, notes, reach };
}

function byImportance(a: Change, b: Change): number {
  const byClass = CLASS_ORDER.indexOf(a.class) - CLASS_ORDER.indexOf(b.class);
  return byClass || compareText(a.file, b.file) || a.line - b.line || compareText(a.id, b.id);
}

/**
 * Compares the output ports of `repo`, the working tree at `rootDir`, with those at the merge base.
 * It throws a `DpbError` where git cannot tell the base.
 */
export function diffRepo(rootDir: string, repo: Repo, lineageOf: (repo: Repo) => Lineage, options: DiffOptions): Diff {
  const { today = new Date().toISOString().slice(0, 10) } = options;
  if (!isDate(today)) throw new DpbError(`'today' cannot be ${quoted(today)}; write a date that exists, as YYYY-MM-DD`);
  const base = openBase(rootDir, repo, options.base);
  const known = { base: { ref: base.ref, commit: base.commit }, productsChecked: repo.folders.length };
  if (!repo.usable) return { ...known, ok: false, changes: [], problems: inReportOrder(repo.rootProblems) };

  const folders = foldersToCompare(base, repo);
  // What an invalid file leaves out would look like a removal, so its product is reported instead of compared.
  const faults = folders.map((folder) => contractFaults(repo, folder));
  const sound = folders.filter((_, index) => faults[index]?.length === 0);
  const comparison = compare({
    repos: { before: base.repo, after: repo },
    folders: sound,
    today,
    lineageOf: memoize(lineageOf),
  });
  const reachOf = reachFinder(comparison);
  const all = RULES.flatMap((rule) => rule.check(comparison).map((one) => asChange(rule, one, reachOf(one))));
  // A column may have several lists of values, whose weakening is one change.
  const found = [...new Map(all.map((change) => [change.id, change])).values()].sort(byImportance);
  const uncompared = folders
    .filter((_, index) => faults[index]?.length)
    .flatMap((folder) => base.repo.product(folder) ?? []);
  const trees = { before: base.tree, after: repo.files };
  const { changes, problems: ofAcceptances } = applyAcceptances(found, trees, uncompared);
  const problems = inReportOrder([
    ...repo.rootProblems,
    ...base.warnings,
    ...faults.flat(),
    ...sound.flatMap((folder) => contractFaults(base.repo, folder).map(baseFault)),
    ...sound.flatMap((folder) => validationWarnings(repo, folder)),
    ...ofAcceptances,
  ]);
  return { ...known, ok: !changes.some(blocks) && !problems.some(isError), changes, problems };
}
