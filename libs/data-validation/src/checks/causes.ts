import { quoted } from '#core';
import { COMMON_DELIMITERS, delimiterName, SEP_LINE } from '../read/delimiters.js';
import type { HeaderContext } from '../read/observation.js';
import type { Diagnostic } from '../report/diagnostic.js';
import type { Names } from './names.js';

/** A cause shows early in a header, and one may have millions of names. */
const MOST_EXAMINED = 10_000;

const withoutSpaces = (name: string): string => name.replace(/[\s\u200b]+/g, ' ').trim();
const withoutQuotes = (name: string): string => name.trim().replace(/^["'\u201c\u201e]+|["'\u201c\u201d]$/g, '');
const loosely = (name: string): string => withoutSpaces(withoutQuotes(name)).toLowerCase();

/** Each blurs one kind of difference. The first under which two names agree is the likely cause. */
const NEAR_MISSES: readonly { code: Diagnostic['code']; blur: (name: string) => string; difference: string }[] = [
  { code: 'CAUSE_SPACES', blur: withoutSpaces, difference: 'only in spaces or line breaks' },
  { code: 'CAUSE_LETTER_CASE', blur: (name) => name.toLowerCase(), difference: 'only in letter case' },
  {
    code: 'CAUSE_LETTER_CASE',
    blur: (name) => withoutSpaces(name).toLowerCase(),
    difference: 'only in letter case and spaces',
  },
  {
    code: 'CAUSE_QUOTES',
    blur: loosely,
    difference: "only in quotes: look for a space before the quote, or declare the 'quoteChar'",
  },
  {
    code: 'CAUSE_ENCODING',
    blur: (name) => name.normalize(),
    difference: 'only in the Unicode encoding of its accents (NFC or NFD)',
  },
  {
    code: 'CAUSE_ENCODING',
    blur: (name) => name.replace(/[^ -~]+/g, '?'),
    difference: "only outside ASCII: the file's encoding may not be the declared one",
  },
];

function nearMisses({ absent, additional }: Names): Diagnostic[] {
  const unexplained = new Set(additional.slice(0, MOST_EXAMINED));
  return NEAR_MISSES.flatMap(({ code, blur, difference }) => {
    const declared = new Map(absent.map(({ name }) => [blur(name), name]));
    const matches = [...unexplained].filter((name) => declared.has(blur(name)));
    for (const name of matches) unexplained.delete(name);
    const [name] = matches;
    if (name === undefined) return [];
    const others = matches.length > 1 ? ` (and so do ${matches.length - 1} more)` : '';
    return [
      {
        code,
        message: `${quoted(name)} differs from ${quoted(declared.get(blur(name)) ?? '')} ${difference}${others}`,
      },
    ];
  });
}

/** Why the row that was read as the header is not the row of names. */
function wrongRow({ expected, actual }: Names, { delimiter, nextRow }: HeaderContext): Diagnostic | undefined {
  const declared = new Set(expected.map(loosely));
  const hits = (cells: readonly string[]): number =>
    cells.slice(0, MOST_EXAMINED).filter((cell) => declared.has(loosely(cell))).length;
  const line = actual.slice(0, MOST_EXAMINED).join(delimiter);
  if (SEP_LINE.test(line)) {
    return {
      code: 'CAUSE_SEP_LINE',
      message: `the first line is Excel's ${quoted(line)}; remove it, or declare the delimiter and 'headerRows: [2]'`,
    };
  }
  const found = hits(actual);
  const other = [...COMMON_DELIMITERS, ':', ' '].find(
    (candidate) =>
      candidate !== delimiter &&
      line.includes(candidate) &&
      hits(line.split(candidate)) > Math.max(found, candidate === ' ' || candidate === ':' ? 1 : 0),
  );
  if (other !== undefined) {
    const message = `the delimiter seems to be ${delimiterName(other)}, not ${delimiterName(delimiter)}; declare it, or save the file again`;
    return { code: 'CAUSE_DELIMITER', message };
  }
  if (found === 0 && line.includes(delimiter) && hits(line.split(delimiter)) > 1) {
    return { code: 'CAUSE_QUOTES', message: 'the whole header is inside one pair of quotes; save the file again' };
  }
  const below = nextRow.join(delimiter);
  if ([delimiter, ...COMMON_DELIMITERS].some((candidate) => hits(below.split(candidate)) > found)) {
    return {
      code: 'CAUSE_TITLE_ROW',
      message:
        "the names are further down: a title row or blank line is above the header; remove it, or declare 'headerRows'",
    };
  }
  if (found > 0) return undefined;
  return {
    code: 'CAUSE_TITLE_ROW',
    message:
      'the first row holds no declared name: it may be a title row above the header, or the header may be missing',
  };
}

/** What probably made the names differ from the declared ones. */
export function likelyCauses(names: Names, header: HeaderContext | undefined): Diagnostic[] {
  const causes = nearMisses(names);
  if (!header) return causes;
  if (names.additional.some((name) => name.includes('\ufffd'))) {
    const message = `the header is not valid in the encoding ${header.encoding}, and may be Windows-1252; declare its 'encoding', or save it as UTF-8`;
    return [...causes.filter(({ code }) => code !== 'CAUSE_ENCODING'), { code: 'CAUSE_ENCODING', message }];
  }
  const row = wrongRow(names, header);
  if (row && (causes.length === 0 || row.code !== 'CAUSE_TITLE_ROW')) return [...causes, row];
  if (names.blankPositions.at(-1) === names.actual.length) {
    const message = 'the header ends in empty columns, as spreadsheets leave them; remove the trailing delimiters';
    causes.push({ code: 'CAUSE_TRAILING_COLUMNS', message });
  }
  return causes;
}
