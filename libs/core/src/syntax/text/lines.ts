export type LineFinder = (offset: number) => { line: number; column: number };

/** Turns offsets into lines and columns, both from 1. The end of the text counts as its last line. */
export function lineFinder(text: string): LineFinder {
  const starts = [0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(text) && lineEnd.lastIndex < text.length) starts.push(lineEnd.lastIndex);
  return (offset) => {
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: Math.max(0, Math.min(offset, text.length - 1) - (starts[low] ?? 0)) + 1 };
  };
}
