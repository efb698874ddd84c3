import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export type Files = Iterable<readonly [file: string, text: string]>;

export function writeFiles(dir: string, files: Files): void {
  for (const [file, text] of files) {
    mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
    writeFileSync(path.join(dir, file), text);
  }
}
