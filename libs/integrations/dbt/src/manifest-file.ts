import { type FileTree, scanFile } from '#core';
import { SectionReader } from './json-stream.js';

const MAX_GIBIBYTES = 2;
const UTF16_MARKS: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Turns the pieces of a file into UTF-8. A redirect in PowerShell writes UTF-16. */
function transcoderFor(firstPiece: Buffer): (piece: Buffer) => Buffer {
  const encoding = UTF16_MARKS[firstPiece.toString('hex', 0, 2)];
  if (encoding === undefined) return (piece) => piece;
  const decoder = new TextDecoder(encoding);
  return (piece) => Buffer.from(decoder.decode(piece, { stream: true }));
}

/**
 * The manifest's JSON, in which each entry of a section is what `cut` made of it, or gone where that was `undefined`.
 * `unusable` completes "the dbt manifest ...". `cut` may throw a `SyntaxError` for an entry that dbt did not write.
 */
export function readManifestFile(
  files: FileTree,
  file: string,
  cut: (section: string, value: unknown, id: string) => unknown,
): { readonly json: unknown } | { readonly unusable: string; readonly isPastLimit?: true } {
  const reader = new SectionReader(cut);
  let toUtf8: ReturnType<typeof transcoderFor> | undefined;
  try {
    const outcome = scanFile(files, file, MAX_GIBIBYTES * 2 ** 30, (piece) => {
      toUtf8 ??= transcoderFor(piece);
      reader.write(toUtf8(piece));
    });
    if (outcome === undefined) return { unusable: 'is missing' };
    if (outcome === 'too-large') return { unusable: `is over the limit of ${MAX_GIBIBYTES} GiB`, isPastLimit: true };
    return { json: reader.end() };
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) throw cause;
    return { unusable: `is not one that dbt wrote (${cause.message})` };
  }
}
