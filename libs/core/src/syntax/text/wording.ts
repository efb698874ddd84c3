import { closest, distance } from 'fastest-levenshtein';

const LONGEST_QUOTE = 200;
const LONGEST_LIST = 20;

/** A user's text inside a message: on one line, and cut short where it is huge. */
export function quoted(text: string): string {
  const shown = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
  return `'${shown.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1))}'`;
}

export function listed(names: Iterable<string>, most = LONGEST_LIST): string {
  const all = [...names];
  if (all.length === 0) return 'none';
  const rest = all.length - most;
  return all.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function nearMiss(text: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0 || text.length > LONGEST_QUOTE) return undefined;
  const wanted = text.toLowerCase();
  const sameLetters = candidates.find((candidate) => candidate.toLowerCase() === wanted);
  if (sameLetters !== undefined) return sameLetters;
  const best = closest(wanted, candidates);
  if (distance(wanted, best) <= Math.min(3, Math.ceil(best.length / 3))) return best;
  return wanted.length < 3 ? undefined : candidates.find((candidate) => candidate.startsWith(wanted));
}

/** The fix for a wrong name: "did you mean" for a near miss, and `otherwise` for anything else. */
export function suggest(text: string, candidates: Iterable<string>, otherwise: string): string {
  const match = nearMiss(text, [...candidates]);
  return match === undefined ? otherwise : `did you mean ${quoted(match)}?`;
}

/** The fix for a wrong choice: always lists the choices, and points out a near miss. */
export function chooseFrom(text: string, candidates: Iterable<string>): string {
  const all = [...candidates];
  const match = nearMiss(text, all);
  return `use one of: ${listed(all)}${match === undefined ? '' : `; did you mean ${quoted(match)}?`}`;
}

/** Users' text for a terminal: on one line, and unable to move the cursor. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}
