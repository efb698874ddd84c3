import { DpbError, decodeText, type FileTree, readBytes } from '#core';

/** Without its byte-order mark; `undefined` where there is no such file. */
export function readText(files: FileTree, file: string): string | undefined {
  const bytes = readBytes(files, file);
  const text = bytes && decodeText(bytes);
  if (bytes && text === undefined) throw new DpbError(`${file} is neither UTF-8 nor UTF-16; save it as UTF-8`);
  return text;
}
