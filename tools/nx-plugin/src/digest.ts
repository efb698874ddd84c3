import { hash } from 'node:crypto';

/** 128 bits in hex, which is safe as a file name on every file system. */
export function digest(content: string | Buffer): string {
  return hash('sha256', content).slice(0, 32);
}

export function digestOfJson(value: unknown): string {
  return digest(JSON.stringify(value));
}
