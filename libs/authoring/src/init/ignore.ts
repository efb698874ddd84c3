import { generatedFrom, type Repo, readBytes, walkFiles } from '#core';
import type { Draft } from '../draft.js';
import { insertLines } from '../edit/splice.js';

export const DBT_IGNORED = ['/target/', '/logs/', '/dbt_packages/', '/.user.yml'];

/** It leaves out an output folder that also holds hand-written files, since git would then miss the next one. */
export function ignoredIn({ files, root }: Repo): string[] {
  const isHandWritten = (file: string): boolean =>
    !file.includes('/__pycache__/') && generatedFrom(readBytes(files, file) ?? Buffer.alloc(0)) === undefined;
  const outputs = [root, ...root.environments]
    .map(({ outputDir }) => outputDir.value)
    .concat('catalog')
    .filter((folder) => !walkFiles(files, folder).some(isHandWritten))
    .map((folder) => `/${folder.replace(/[*?[\\]/g, '\\$&')}/`);
  return ['node_modules/', '/.nx/', ...outputs, '__pycache__/', '*.duckdb', '*.duckdb.wal'];
}

/** An entry that is there with other slashes counts as present, and so does one that the user has negated. */
const bare = (line: string): string => line.trim().replace(/^!?(?:\*\*)?\/?|\/\*{0,2}$/g, '');

export function addIgnoreEntries(draft: Draft, entries: readonly string[]): void {
  draft.edit('.gitignore', (text) => {
    const present = new Set(text.split('\n').map(bare));
    const missing = entries.filter((entry) => !present.has(bare(entry)));
    return missing.length === 0 ? text : insertLines(text, text.length, `${missing.join('\n')}\n`);
  });
}
