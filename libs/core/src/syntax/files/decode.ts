import { isUtf8 } from 'node:buffer';

/** UTF-8, or UTF-16 with its byte-order mark. The mark is dropped. Other bytes give `undefined`. */
export function decodeText(bytes: Buffer): string | undefined {
  const mark = bytes.length < 2 ? 0 : bytes.readUInt16BE(0);
  if (mark === 0xfffe || mark === 0xfeff) {
    try {
      return new TextDecoder(mark === 0xfffe ? 'utf-16le' : 'utf-16be', { fatal: true }).decode(bytes);
    } catch {
      return undefined;
    }
  }
  if (!isUtf8(bytes)) return undefined;
  return bytes.toString('utf8', mark === 0xefbb && bytes[2] === 0xbf ? 3 : 0);
}
