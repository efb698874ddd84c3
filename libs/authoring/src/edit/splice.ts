export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Replaces a span, and gives the new text the line ends of the old. */
export function splice(text: string, { start, end }: Span, replacement: string): string {
  return text.slice(0, start) + replacement.replaceAll('\n', /\r?\n/.exec(text)?.[0] ?? '\n') + text.slice(end);
}

function insert(text: string, offset: number, addition: string): string {
  return splice(text, { start: offset, end: offset }, addition);
}

export function lineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf('\n') + 1;
}

export function indented(lines: string, indent: string): string {
  return lines.replace(/^(?=.)/gm, indent);
}

/** Adds whole lines after the line on which something ends at `offset`. */
export function insertLines(text: string, offset: number, lines: string): string {
  const next = text.indexOf('\n', offset - 1) + 1;
  if (next > 0) return insert(text, next, lines);
  return insert(text, text.length, text === '' ? lines : `\n${lines}`);
}

/** Adds a member to a list or map in brackets: on lines of its own if the closing bracket has one, else beside the last. */
export function appendInBrackets(
  text: string,
  brackets: Span,
  last: Span | undefined,
  member: { readonly inline: string; readonly ownLines: string },
): string {
  if (last === undefined) return insert(text, brackets.start + 1, member.inline);
  const closingLine = lineStart(text, brackets.end - 1);
  if (text.slice(closingLine, brackets.end - 1).trim() !== '') return insert(text, last.end, `, ${member.inline}`);
  const indent = text.slice(lineStart(text, last.start), last.start).replace(/\S/g, ' ');
  const hasComma = /^\s*,/.test(text.slice(last.end));
  const extended = insert(text, closingLine, `${indented(member.ownLines, indent)}${hasComma ? ',' : ''}\n`);
  return hasComma ? extended : insert(extended, last.end, ',');
}

export interface Replacement extends Span {
  readonly text: string;
}

/** The replacements are in the order of the text, and do not overlap. */
export function replaceSpans(text: string, replacements: readonly Replacement[]): string {
  return replacements.reduceRight((edited, replacement) => splice(edited, replacement, replacement.text), text);
}
