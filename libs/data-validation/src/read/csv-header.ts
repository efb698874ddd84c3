import type { Dialect } from '../contract/model.js';
import type { Content } from '../files/content.js';
import { type Diagnostic, damaged, inconclusive, MEBIBYTE, tooLarge, unreadable } from '../report/diagnostic.js';
import { CsvText, type Row, terminatorsOf } from './csv-rows.js';
import { decodeStart } from './decode.js';
import { COMMON_DELIMITERS, delimiterName, SEP_LINE } from './delimiters.js';
import type { Structure } from './observation.js';

const FIRST_READ = 32 * 1024;
const LONGEST_HEADER = 4 * MEBIBYTE;
/** Room for a terminator, and for a character after it that shows that the header has ended. */
const LAST_READ = LONGEST_HEADER + 3;

/** Row numbers count comments, unless the header would then be one: tools disagree, and both kinds of package exist. */
function headerRowsOf(csv: CsvText, delimiter: string | string[], dialect: Dialect): Row[] | undefined {
  const { headerRows = [1], commentRows = [] } = dialect;
  const last = Math.max(...headerRows);
  const comments = new Set(commentRows);
  const read = (count: number): Row[] => csv.rows(delimiter, count).filter(({ number }) => !comments.has(number));
  const rows = read(last);
  const byNumber = rows.filter(({ number }) => headerRows.includes(number));
  if (byNumber.length === headerRows.length) return byNumber;
  let count = last;
  for (const comment of commentRows) if (comment <= count) count++;
  const byPosition = (count === last ? rows : read(count)).filter((_, index) => headerRows.includes(index + 1));
  return byPosition.length === headerRows.length ? byPosition : undefined;
}

/** In every row but the last, a cell spans the blank ones to its right, as a merged cell of a spreadsheet does. */
function joinedNames(rows: readonly Row[], separator: string): readonly string[] {
  if (rows.length === 1) return rows[0]?.cells ?? [];
  const spanning: string[] = [];
  return Array.from({ length: Math.max(...rows.map(({ cells }) => cells.length)) }, (_, column) => {
    for (const [level, { cells }] of rows.entries()) {
      const cell = cells[column] ?? '';
      if (cell !== '' || level === rows.length - 1) spanning[level] = cell;
    }
    return spanning.filter((part) => part !== '').join(separator);
  });
}

function detectedDelimiter(csv: CsvText, dialect: Dialect, usual: string): string | undefined {
  const header = headerRowsOf(csv, COMMON_DELIMITERS, dialect)?.at(-1);
  const written = header === undefined ? '' : csv.outsideQuotes(header);
  const held = COMMON_DELIMITERS.filter(
    (delimiter) => written.includes(delimiter) && delimiter !== dialect.lineTerminator,
  );
  return held.length === 1 && held[0] !== usual ? held[0] : undefined;
}

/** `undefined` where the header does not end within these bytes. */
function parseHeader(bytes: Buffer, isWhole: boolean, dialect: Dialect, usual: string): Structure | undefined {
  const { text, encoding } = decodeStart(bytes, isWhole, dialect.encoding);
  if (!isWhole && !terminatorsOf(dialect).some((terminator) => text.includes(terminator))) return undefined;
  const mayDetect = dialect.detectsDelimiter && dialect.delimiter === undefined;
  const [sepLine = '', named] = (mayDetect ? SEP_LINE.exec(text) : null) ?? [];
  const body = text.slice(sepLine.length);
  if (isWhole && body.trim() === '')
    throw inconclusive('FILE_EMPTY', 'the file is empty, so it has no header to check');

  const csv = new CsvText(body, dialect);
  const detected = named ?? (mayDetect ? detectedDelimiter(csv, dialect, usual) : undefined);
  const delimiter = dialect.delimiter ?? detected ?? usual;
  const rows = headerRowsOf(csv, delimiter, dialect);
  const last = rows?.at(-1);
  if (!rows || !last || (!isWhole && last.end === csv.bytes.length)) return undefined;

  const names = joinedNames(rows, dialect.headerJoin ?? ' ');
  if (names.some((name) => name.includes('\0'))) {
    throw unreadable(
      `the header is not text in the encoding ${encoding}; if it is UTF-16, declare that or save it as UTF-8`,
    );
  }
  const notes: Diagnostic[] = [];
  if (detected !== undefined) {
    const reason =
      named === undefined
        ? `the header holds no ${delimiterName(usual).replace(/^a /, '')}`
        : "its 'sep=' line says so";
    notes.push({ code: 'DELIMITER_DETECTED', message: `read with ${delimiterName(detected)} as delimiter: ${reason}` });
  }
  const nextRow = csv.rowAfter(last, delimiter, FIRST_READ)?.cells ?? [];
  return { columns: names.map((name) => ({ name })), header: { delimiter, encoding, nextRow, notes } };
}

/** `usual` is the delimiter that the file's extension or format stands for. */
export async function readCsvHeader(content: Content, dialect: Dialect, usual: string): Promise<Structure> {
  if (dialect.withoutNames) throw dialect.withoutNames;
  for (const length of [FIRST_READ, 4 * FIRST_READ, MEBIBYTE, LAST_READ]) {
    const bytes = await content.head(length);
    const isWhole = bytes.length < length;
    const structure = parseHeader(bytes, isWhole, dialect, usual);
    if (structure) return structure;
    if (isWhole)
      throw damaged(
        'the file ends before its header does; look for a quote that is never closed, or rows that are missing',
      );
  }
  throw tooLarge(
    'the header',
    LONGEST_HEADER,
    'it has no end: look for a quote that is never closed, or another line terminator',
  );
}
