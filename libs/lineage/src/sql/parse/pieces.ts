/** A part of a respelled query, and the offset at which it starts there. */
export interface Piece {
  readonly text: string;
  readonly start: number;
}

/** A query, cut so that the items of its select lists can be parsed on their own. */
export interface Pieces {
  /** What is left. `STAND_IN` takes the place of a list's items, so that what followed a comma still does. */
  readonly frame: readonly Piece[];
  /** Each ends with its comma. `select` is the offset of the word that its list follows. */
  readonly items: readonly (Piece & { readonly select: number })[];
}

export const STAND_IN = ' 1 ,';
const SELECT = /\bselect\b/g;
const MARK = /[()[\]{},]|\b(?:select|over|from|where|group|order|union|distinct|all|lambda)\b/g;

/** The offset after the next comma outside brackets, or 0. That an item ends there is a guess, which the parser confirms. */
function itemEnd(text: string, start: number): number {
  let depth = 0;
  MARK.lastIndex = start;
  for (let mark = MARK.exec(text)?.[0]; mark && depth >= 0; mark = MARK.exec(text)?.[0]) {
    if ('([{'.includes(mark)) depth++;
    else if (')]}'.includes(mark)) depth--;
    // A subquery has pieces of its own, and a window may be defined in the frame.
    else if (mark === 'select' || mark === 'over') break;
    else if (depth === 0) return mark === ',' ? MARK.lastIndex : 0;
  }
  return 0;
}

export function piecesOf(text: string): Pieces {
  const frame: Piece[] = [];
  const items: Pieces['items'][number][] = [];
  let done = 0;
  for (const { index: select, 0: word } of text.matchAll(SELECT)) {
    frame.push({ text: text.slice(done, select + word.length), start: done });
    done = select + word.length;
    for (let end = itemEnd(text, done); end > 0; end = itemEnd(text, done)) {
      items.push({ text: text.slice(done, end), start: done, select });
      done = end;
    }
    if (items.at(-1)?.select === select) frame.push({ text: STAND_IN, start: text.length });
  }
  return { frame: [...frame, { text: text.slice(done), start: done }], items };
}
