import type { Run } from '#lineage';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\w+/g) ?? [];

/** Whether SQL that is not parsed may name a column. Errs towards `true`. */
export function mentionedIn(texts: readonly string[], run?: Run): (column: string) => boolean {
  const sql = texts.join(' ');
  if (run?.markIn(sql)) return () => true;
  const words = new Set(wordsOf(sql));
  return (column) => sql !== '' && wordsOf(column).every((word) => words.has(word));
}
