import { createHash, hash } from 'node:crypto';

const ALGORITHM = 'sha256';
const HEX_DIGITS = 32;

/** 128 bits in hex, which is safe as a file name on every file system. */
export function digest(content: string | Buffer): string {
  return hash(ALGORITHM, content).slice(0, HEX_DIGITS);
}

/** The `digest` of content that arrives in pieces. */
export function runningDigest(): { add(piece: Buffer): void; finish(): string } {
  const state = createHash(ALGORITHM);
  return { add: (piece) => void state.update(piece), finish: () => state.digest('hex').slice(0, HEX_DIGITS) };
}
