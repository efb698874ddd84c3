import { distance } from 'fastest-levenshtein';
import { quoted } from '#core';
import type { Node } from './node.js';

/** The keys of one kind of map in a contract. */
export interface Keys {
  /** In another spelling these would be ignored, and a check would be lost in silence. */
  readonly decisive: readonly string[];
  /** Keys of the standard that only look like them. */
  readonly lookalikes?: readonly string[];
  /** What other formats call a decisive key. */
  readonly synonyms?: Readonly<Record<string, string>>;
}

const LONG_KEY = 8;

const lettersOf = (key: string): string => key.toLowerCase().replace(/[_ -]/g, '');
const sorted = (letters: string): string => [...letters].sort().join('');

/** The key that `written` differs from by its case, by swapped letters, or by a slip of one letter; of two, if it is long. */
export function nearMissOf(written: string, keys: readonly string[]): string | undefined {
  if (keys.includes(written) || written.length > 40) return undefined;
  const letters = lettersOf(written);
  return keys.find((key) => {
    const edits = distance(letters, lettersOf(key));
    return edits <= 1 || (edits === 2 && (key.length >= LONG_KEY || sorted(letters) === sorted(lettersOf(key))));
  });
}

/** Both standards allow keys of one's own, so a mere likeness counts only where the key itself is absent. */
export function rejectNearMisses(node: Node, { decisive, lookalikes = [], synonyms = {} }: Keys): void {
  for (const key of node.keys.filter((one) => !lookalikes.includes(one))) {
    const meant = Object.hasOwn(synonyms, key) ? synonyms[key] : nearMissOf(key, decisive);
    if (meant === undefined || (!node.get(meant).isAbsent && lettersOf(meant) !== lettersOf(key))) continue;
    node.get(key).reject(`unknown key ${quoted(key)}; did you mean ${quoted(meant)}?`);
  }
}

/** What other formats write for a mandatory column, with the value that says so. */
const MEANS_REQUIRED: Readonly<Record<string, boolean>> = {
  nullable: false,
  isnullable: false,
  optional: false,
  notnull: true,
  mandatory: true,
  isrequired: true,
};

/** `required` is the standard's own key, which decides where it is given. `fix` says how to write it. */
export function rejectOtherWordsForRequired(node: Node, required: Node, fix: string): void {
  if (!required.isAbsent) return;
  for (const key of node.keys) {
    const { value } = node.get(key);
    if (typeof value === 'boolean' && MEANS_REQUIRED[lettersOf(key)] === value)
      node.get(key).reject(`unknown key ${quoted(key)}; for a column that must be there, write ${fix}`);
  }
}
