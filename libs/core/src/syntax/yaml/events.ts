import { type Event, parseEvents, YAMLException } from 'js-yaml';
import { type LineFinder, lineFinder } from '../text/lines.js';

/** How much text all further attempts may parse together. */
const RETRY_BUDGET = 8 * 2 ** 20;

/** The text with the line of the error moved right, if that line goes on with or closes a [list] or {map}. */
function withLineIndented(text: string, error: unknown): string | undefined {
  if (!(error instanceof YAMLException) || error.reason !== 'deficient indentation' || !error.mark) return undefined;
  const { position } = error.mark;
  const lineBefore =
    text
      .slice(Math.max(0, position - 1000), position)
      .trimEnd()
      .split('\n')
      .at(-1) ?? '';
  const isInBrackets = /[\]}]/.test(text.charAt(position)) || /[[{,]\s*(\s#.*)?$/.test(lineBefore);
  return isInBrackets && position < text.length ? `${text.slice(0, position)}  ${text.slice(position)}` : undefined;
}

/**
 * YAML wants every line of a [list] indented past its key, the closing bracket too. People do not write that, and
 * PyYAML does not ask for it, so such lines are indented here. The events refer to the text that is returned.
 */
export function readEvents(written: string): { text: string; events: Event[] } {
  let firstError: unknown;
  for (let text: string | undefined = written, spent = 0; text !== undefined && spent < RETRY_BUDGET; ) {
    try {
      return { text, events: parseEvents(text, {}) };
    } catch (error) {
      firstError ??= error;
      spent += Math.max(text.length, 1000);
      text = withLineIndented(text, error);
    }
  }
  throw firstError;
}

/** Turns an offset into the text that `readEvents` returned into a place in the text that was written. */
export function writtenLineFinder(written: string, parsed: string): LineFinder {
  const findLine = lineFinder(parsed);
  if (parsed.length === written.length) return findLine;
  const [writtenLines, parsedLines] = [written.split(/\r\n?|\n/), parsed.split(/\r\n?|\n/)];
  return (offset) => {
    const { line, column } = findLine(offset);
    const indented = (parsedLines[line - 1]?.length ?? 0) - (writtenLines[line - 1]?.length ?? 0);
    return { line, column: Math.max(1, column - indented) };
  };
}
