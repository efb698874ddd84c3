import { pipeline } from 'node:stream';
import { createGunzip, createInflateRaw } from 'node:zlib';
import { errorCode, messageOf } from '#core';
import { damaged } from '../report/diagnostic.js';

/** Inflates only as far as the caller reads. */
export async function* inflate(packed: AsyncIterable<Buffer>, container: 'gzip' | 'zip'): AsyncGenerator<Buffer> {
  const inflater = container === 'gzip' ? createGunzip() : createInflateRaw();
  try {
    // A failure of either side reaches the reader of the inflater, so the callback has nothing to do.
    yield* pipeline(packed, inflater, () => {});
  } catch (cause) {
    const byZlib = errorCode(cause).startsWith('Z_');
    throw byZlib ? damaged(`the ${container} file is damaged or cut off (${messageOf(cause)}); get it again`) : cause;
  }
}
