import { type Run, UNKNOWN_VALUE } from '#lineage';

/** Rendered SQL. */
export interface Statement {
  readonly sql: string;
  /** From an offset in `sql` to one in the template. */
  sourceOf(offset: number): number;
  /** What the first unknown value in it was. */
  readonly uncertain: string | undefined;
}

/** `sqlFor` gives what stands in the place of a mark, which is one character of `text`. */
export function statementOf(
  run: Run,
  text: string,
  sourceOf: (offset: number) => number,
  sqlFor = (_mark: string): string => UNKNOWN_VALUE,
): Statement {
  const parts = run.splitAtMarks(text);
  if (parts.length === 1) return { sql: text, sourceOf, uncertain: undefined };
  const spelt = parts.map((part, index) => (index % 2 === 0 ? part : sqlFor(part)));
  const inText = (offset: number): number => {
    let [rest, before] = [offset, 0];
    for (const [index, { length }] of spelt.entries()) {
      const isMark = index % 2 === 1;
      if (rest < length) return before + (isMark ? 0 : rest);
      [rest, before] = [rest - length, before + (isMark ? 1 : length)];
    }
    return before;
  };
  return { sql: spelt.join(''), sourceOf: (offset) => sourceOf(inText(offset)), uncertain: run.markIn(text)?.origin };
}
