import { createRequire } from 'node:module';
import type { Options } from 'csv-parse/sync';
import type { Dialect } from '../contract/model.js';

// Its CommonJS build is one file, and loads in a sixth of the time of its ten modules. Start-up is most of a run.
const { CsvError, parse }: typeof import('csv-parse/sync') = createRequire(import.meta.url)('csv-parse/sync');

const NEWLINES = ['\r\n', '\n', '\r'];
/** A private plane of Unicode, where an escaped character waits while the parser runs. */
const SHELTER = 0x100000;

export interface Row {
  /** From 1, comments included. */
  readonly number: number;
  readonly cells: readonly string[];
  /** In bytes of the parsed text, terminator included. */
  readonly start: number;
  readonly end: number;
}

export function terminatorsOf({ lineTerminator }: Dialect): string[] {
  return lineTerminator === undefined || NEWLINES.includes(lineTerminator) ? NEWLINES : [lineTerminator];
}

/** csv-parse knows escapes only inside quotes, and a dialect has them outside too. */
function sheltered(text: string, escapeChar: string): string {
  const pattern = new RegExp(`\\u{${escapeChar.codePointAt(0)?.toString(16)}}([\\0-\\ufffd])`, 'gu');
  return text.replace(pattern, (_, escaped: string) => String.fromCodePoint(SHELTER + escaped.charCodeAt(0)));
}

function unsheltered(cell: string): string {
  return cell.replace(/[\u{100000}-\u{10fffd}]/gu, (held) => String.fromCharCode((held.codePointAt(0) ?? 0) - SHELTER));
}

/** The start of a delimited file, which may stop in the middle of a row. */
export class CsvText {
  readonly bytes: Buffer;
  private readonly hasEscapes: boolean;

  constructor(
    text: string,
    private readonly dialect: Dialect,
  ) {
    const escapeChar = dialect.escapeChar === this.quote ? undefined : dialect.escapeChar;
    this.hasEscapes = escapeChar !== undefined;
    this.bytes = Buffer.from(escapeChar === undefined ? text : sheltered(text, escapeChar));
  }

  private get quote(): string {
    return this.dialect.quoteChar ?? '"';
  }

  /** Up to `count` rows that are not comments. A row with an open quote is left out. */
  rows(delimiter: string | string[], count: number): Row[] {
    return this.parse(0, { delimiter, to: count, skip_empty_lines: this.dialect.skipBlankRows });
  }

  /** The next row that is not an empty line, as far as it lies within `reach` bytes. */
  rowAfter(row: Row, delimiter: string, reach: number): Row | undefined {
    return this.parse(row.end, { delimiter, to: 1, skip_empty_lines: true }, row.end + reach)[0];
  }

  /** The row as it is written, without its quoted parts and the comments above it. */
  outsideQuotes(row: Row): string {
    const { commentChar } = this.dialect;
    const lines = this.bytes.toString('utf8', row.start, row.end).split(/\r\n|\n|\r/);
    const first = commentChar === undefined ? 0 : lines.findIndex((line) => !line.startsWith(commentChar));
    const parts = lines.slice(first).join('\n').split(this.quote);
    return parts.filter((_, index) => index % 2 === 0).join('');
  }

  private parse(offset: number, options: Options, limit?: number): Row[] {
    const rows: Row[] = [];
    try {
      parse(this.bytes.subarray(offset, limit), {
        ...options,
        quote: this.quote,
        escape: this.dialect.doubleQuote === false ? null : this.quote,
        record_delimiter: terminatorsOf(this.dialect),
        comment: this.dialect.commentChar,
        comment_no_infix: true,
        ltrim: this.dialect.skipInitialSpace,
        relax_quotes: true,
        relax_column_count: true,
        on_record: (cells, { records, comment_lines, bytes }) => {
          rows.push({
            number: records + comment_lines,
            cells: this.hasEscapes ? cells.map(unsheltered) : cells,
            start: rows.at(-1)?.end ?? offset,
            end: offset + bytes,
          });
          return null;
        },
      });
    } catch (cause) {
      if (!(cause instanceof CsvError)) throw cause;
    }
    return rows;
  }
}
