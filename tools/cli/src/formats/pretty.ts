import { causeOf, decodeText, escapes, type FileTree, memoize, type Position, printable } from '#core';
import type { Finding, Findings } from '#workspace';
import { type Colours, coloursFor } from './colour.js';

const LINES_BEFORE = 2;
const LINES_AFTER = 1;
const WIDTH = 120;
const LARGEST_FILE = 2 ** 22;
const WORD = /^[^\s:,\]}]+/;
const PAINTS = { error: 'red', warning: 'yellow', notice: 'cyan' } as const;

function linesOf(files: FileTree, file: string): string[] {
  // A symlink must not bring a file from outside the repo into a CI log.
  const bytes = escapes(files.resolve(file) ?? '..') ? undefined : files.read(file, LARGEST_FILE);
  const text = bytes === undefined || bytes === 'too-large' ? undefined : decodeText(bytes);
  return text ? text.replace(/\r?\n$/, '').split(/\r\n?|\n/) : [];
}

function frame(
  { line, column, end, severity }: Position & Pick<Finding, 'severity'>,
  lines: readonly string[],
  colours: Colours,
): string[] {
  if (line > lines.length) return [];
  const first = Math.max(1, line - LINES_BEFORE);
  const skipped = column > WIDTH ? column - WIDTH / 2 : 0;
  const gutter = (label: string): string => colours.dim(`${label.padStart(String(line + LINES_AFTER).length + 2)} |`);
  return lines.slice(first - 1, line + LINES_AFTER).flatMap((text, index) => {
    // One space for each control character keeps the columns.
    const shown = text.slice(skipped, skipped + WIDTH).replace(/\p{Cc}/gu, ' ');
    const row = `${gutter(String(first + index))} ${shown}`.trimEnd();
    if (first + index !== line) return [row];
    const before = column - 1 - skipped;
    const marked =
      end?.line === line ? shown.slice(before, end.column - 1 - skipped) : WORD.exec(shown.slice(before))?.[0];
    const marks = '^'.repeat(marked?.length || 1);
    return [row, `${gutter('')} ${' '.repeat(before)}${colours[PAINTS[severity]](marks)}`];
  });
}

/** Each finding with the lines around it, its related places, and its fix. */
export function codeFrames({ findings, files }: Findings): string {
  const colours = coloursFor(process.stdout);
  const source = memoize((file: string) => linesOf(files, file));
  const shown = (place: Position, severity: Finding['severity']): string[] => [
    `  --> ${printable(place.file)}:${place.line}:${place.column}`,
    ...frame({ ...place, severity }, source(place.file), colours),
  ];
  return findings
    .flatMap((finding) => {
      const { severity, rule, fix, related = [] } = finding;
      return [
        `${colours[PAINTS[severity]](`${severity}[${rule}]`)}: ${colours.bold(printable(causeOf(finding)))}`,
        ...shown(finding, severity),
        ...related.flatMap((place) => [
          `${colours.cyan('note')}: ${printable(place.message)}`,
          ...shown(place, 'notice'),
        ]),
        ...(fix === undefined ? [] : [`${colours.green('fix')}: ${printable(fix)}`]),
        '',
      ];
    })
    .map((row) => `${row}\n`)
    .join('');
}
