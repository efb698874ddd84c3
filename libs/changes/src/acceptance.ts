import {
  decodeText,
  type FileTree,
  groupBy,
  type Problem,
  type Product,
  problem,
  quoted,
  readBytes,
  startOf,
  suggest,
} from '#core';
import { isIdWithin, reflowed, type Versions } from './compare/difference.js';
import type { Change } from './model.js';
import { DIFF_RULES } from './rules/problems.js';
import { ACCEPTED_FILE } from './rules/rule.js';

interface Acceptance {
  readonly id: string;
  readonly reason: string;
  readonly line: number;
}

/** A line is an id and a reason, with or without a mark between them. */
function acceptancesIn(text: string): Acceptance[] {
  return text.split(/\r\n?|\n/).flatMap((written, index) => {
    const [, id, reason = ''] = /^([^#\s]\S*?):?(?: (?:[#:-] ?)?(.*))?$/.exec(reflowed(written)) ?? [];
    return id === undefined ? [] : [{ id, reason, line: index + 1 }];
  });
}

/** Spacing, line ends and the encoding do not make a line new. A second copy of an old line is. */
function newSince(old: readonly Acceptance[], now: readonly Acceptance[]): Acceptance[] {
  const keyOf = ({ id, reason }: Acceptance): string => `${id} ${reason}`;
  const unmatched = groupBy(old, keyOf);
  return now.filter((acceptance) => unmatched.get(keyOf(acceptance))?.pop() === undefined);
}

const hasReason = ({ reason }: Acceptance): boolean => /[\p{L}\p{N}]/u.test(reason.replace('<reason>', ''));

function problemsWith(
  acceptance: Acceptance,
  breaking: ReadonlySet<string>,
  uncompared: readonly Product[],
): Problem[] {
  const { id, line } = acceptance;
  const at = { ...startOf(ACCEPTED_FILE), line };
  if (!breaking.has(id)) {
    if (uncompared.some((product) => isIdWithin(id, product))) return [];
    const fix = suggest(id, breaking, 'correct it, or delete the line');
    return [problem(DIFF_RULES.acceptanceUnused, at, `${quoted(id)} is not the id of a breaking change; ${fix}`)];
  }
  const message = `${quoted(id)} is not accepted without a reason; write why after the id`;
  return hasReason(acceptance) ? [] : [problem(DIFF_RULES.acceptanceInvalid, at, message)];
}

/**
 * Marks the breaking changes that a line added since the base accepts. `uncompared` holds, as the base has them, the
 * products whose changes are not known, so that a line for one of them cannot be called unused.
 */
export function applyAcceptances(
  changes: readonly Change[],
  files: Versions<FileTree>,
  uncompared: readonly Product[],
): { changes: readonly Change[]; problems: Problem[] } {
  const [content = Buffer.of(), oldContent = Buffer.of()] = [files.after, files.before].map((tree) =>
    readBytes(tree, ACCEPTED_FILE),
  );
  const text = decodeText(content);
  if (text === undefined) {
    const message = 'the file is neither UTF-8 nor UTF-16; save it as UTF-8';
    return { changes, problems: [problem(DIFF_RULES.acceptanceInvalid, startOf(ACCEPTED_FILE), message)] };
  }
  const all = acceptancesIn(text);
  const fresh = newSince(acceptancesIn(decodeText(oldContent) ?? oldContent.toString('latin1')), all);
  const reasons = new Map(fresh.filter(hasReason).map(({ id, reason }) => [id, reason]));
  const spent = new Set(all.filter((acceptance) => !fresh.includes(acceptance)).map(({ id }) => id));
  const breaking = new Set(changes.filter((change) => change.class === 'breaking').map(({ id }) => id));

  const judged = (change: Change): Change => {
    if (!breaking.has(change.id)) return change;
    const accepted = reasons.get(change.id);
    if (accepted !== undefined) return { ...change, accepted };
    const note = `the base already has its line in ${ACCEPTED_FILE}, which approved an earlier change; add a new one`;
    return spent.has(change.id) ? { ...change, notes: [...change.notes, note] } : change;
  };
  return {
    changes: changes.map(judged),
    problems: fresh.flatMap((acceptance) => problemsWith(acceptance, breaking, uncompared)),
  };
}
