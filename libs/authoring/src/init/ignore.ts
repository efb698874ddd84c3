import type { Draft } from '../draft.js';
import { insertLines } from '../edit/splice.js';

/** An entry that is there with other slashes counts as present, and so does one that the user has negated. */
const bare = (line: string): string => line.trim().replace(/^!?(?:\*\*)?\/?|\/\*{0,2}$/g, '');

export function addIgnoreEntries(draft: Draft, entries: readonly string[]): void {
  draft.edit('.gitignore', (text) => {
    const present = new Set(text.split('\n').map(bare));
    const missing = entries.filter((entry) => !present.has(bare(entry)));
    return missing.length === 0 ? text : insertLines(text, text.length, `${missing.join('\n')}\n`);
  });
}
