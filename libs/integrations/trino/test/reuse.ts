import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fg from 'fast-glob';
import type { TrinoCatalog, TrinoServer } from '../../../../tools/stack/src/trino.js';

/** The test catalogs are folders, in which only a view's definition names its catalog. */
function copyCatalog(from: string, to: string, catalog: string) {
  cpSync(from, to, { recursive: true });
  const renamed = (definition: string) => {
    const view = { ...JSON.parse(Buffer.from(definition, 'base64').toString()), catalog };
    return Buffer.from(JSON.stringify(view)).toString('base64');
  };
  for (const file of fg.sync('**/.trinoSchema', { cwd: to, dot: true, absolute: true })) {
    writeFileSync(file, readFileSync(file, 'utf8').replace(/(?<=Presto View: )\S+/, renamed));
  }
}

/** Fills an empty catalog: by `work` the first time, and afterwards with a copy of what that left. */
export async function reuse(server: TrinoServer, lake: TrinoCatalog, key: string, work: () => Promise<void>) {
  const [own, kept] = [lake.name, createHash('sha256').update(key).digest('hex')].map((dir) => join(server.home, dir));
  if (existsSync(kept)) return copyCatalog(kept, own, lake.name);
  await work();
  cpSync(own, kept, { recursive: true });
}
