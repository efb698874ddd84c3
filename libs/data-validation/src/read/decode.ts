import { TextDecoder } from 'node:util';
import { quoted } from '#core';
import { inconclusive } from '../report/diagnostic.js';

/** UTF-32 has no decoder. It is listed to be refused by name, and first because its mark starts like UTF-16's. */
const BYTE_ORDER_MARKS = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['efbbbf', 'utf-8'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
] as const;

function decoderFor(label: string): TextDecoder {
  // Packages written from Python use its spellings: `utf-8-sig`, `latin-1`, `utf_16_le`.
  const dashed = label.replaceAll('_', '-').replace(/-sig$/i, '');
  for (const spelling of [label, dashed, dashed.replace(/-(?=[^-]*$)/, '')]) {
    try {
      return new TextDecoder(spelling);
    } catch {}
  }
  throw inconclusive('ENCODING_UNSUPPORTED', `the encoding ${quoted(label)} is not supported; save the file as UTF-8`);
}

/** The start of a file as text. A byte-order mark is stripped, and wins over the declared encoding. */
export function decodeStart(bytes: Buffer, isWhole: boolean, declared = 'utf-8'): { text: string; encoding: string } {
  const start = bytes.toString('hex', 0, 4);
  const decoder = decoderFor(BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1] ?? declared);
  // Without `stream`, Node reads Windows-1252 as Latin-1.
  const text = decoder.decode(bytes, { stream: true });
  return { text: isWhole ? text + decoder.decode() : text, encoding: decoder.encoding };
}
