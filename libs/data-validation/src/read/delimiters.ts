import { quoted } from '#core';

export const COMMON_DELIMITERS = [',', ';', '|', '\t'];

/** Excel's way to name the delimiter, on a line above the header. */
export const SEP_LINE = /^"?sep=([^\r\n"])"?(?:\r\n|\n|\r|$)/i;

export function delimiterName(delimiter: string): string {
  return delimiter === '\t' ? 'a tab' : quoted(delimiter);
}
