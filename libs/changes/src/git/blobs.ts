import { createHash } from 'node:crypto';
import { DpbError, unique } from '#core';
import type { Git } from './git.js';

const SHA1_DIGITS = 40;

/** The contents of files in git's object store, by id. */
export interface Blobs {
  /** Gets them with one git process, so that `read` needs none. */
  fetch(ids: readonly string[]): void;
  read(id: string): Buffer;
}

export function blobsOf(git: Git): Blobs {
  const known = new Map<string, Buffer>();
  const fetch = (ids: readonly string[]): void => {
    const wanted = unique(ids).filter((id) => !known.has(id));
    if (wanted.length === 0) return;
    const output = git.run(['cat-file', '--batch'], `${wanted.join('\n')}\n`);
    let offset = 0;
    for (const id of wanted) {
      const start = output.indexOf('\n', offset) + 1;
      const [, type, size] = output.toString('latin1', offset, start - 1).split(' ');
      if (type !== 'blob') return;
      known.set(id, output.subarray(start, start + Number(size)));
      offset = start + Number(size) + 1;
    }
  };
  const read = (id: string): Buffer => {
    fetch([id]);
    const content = known.get(id);
    if (content) return content;
    throw new DpbError(`this clone lacks the git object ${id}, a file of the base; fetch it, or clone again`);
  };
  return { fetch, read };
}

/** Whether git would store `content` under this id, allowing for a checkout that turned line ends into CRLF. */
export function isBlob(id: string, content: Buffer): boolean {
  const algorithm = id.length === SHA1_DIGITS ? 'sha1' : 'sha256';
  const matches = (bytes: Buffer): boolean =>
    createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
  return matches(content) || matches(Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
}
