import { createHash } from 'node:crypto';
import type { Finding } from './findings.js';

/** Names each finding it is given, uniquely. The line is left out, so that an edit above one does not make it new. */
export function fingerprinter(): (finding: Finding) => string {
  const seen = new Map<string, number>();
  return ({ file, rule, message }) => {
    const key = JSON.stringify([file, rule, message]);
    const occurrence = (seen.get(key) ?? 0) + 1;
    seen.set(key, occurrence);
    return createHash('sha256').update(`${key}${occurrence}`).digest('hex');
  };
}
