import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { diskTree } from '#core';
import { parseManifest } from '../../libs/integrations/dbt/src/manifest/graph.js';
import { pythonEnvironment } from '../stack/src/python.js';
import { TELEMETRY_OFF } from './telemetry.js';

// Parses the dbt project in the current folder, and keeps the part of its manifest that dpb reads.

const MANIFEST = 'dbt/manifest.json';

/** dbt lists nodes in the order in which the file system gives it their files. */
function inKeyOrder<T>(section: Readonly<Record<string, T>>): Record<string, T> {
  return Object.fromEntries(Object.entries(section).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const dbt = join(await pythonEnvironment('dbt'), 'dbt');
const scratch = mkdtempSync(join(tmpdir(), 'dpb-manifest-'));
try {
  execFileSync(dbt, ['parse', '--profiles-dir', '.', '--target-path', scratch, '--log-path', scratch], {
    env: { ...process.env, ...TELEMETRY_OFF },
    stdio: 'inherit',
  });
  const parsed = parseManifest(diskTree(scratch), 'manifest.json');
  if ('unusable' in parsed) throw new Error(`The manifest ${parsed.unusable}.`);
  // The example calls none of dbt's own macros, and they would be most of the file.
  const { metadata, nodes, disabled, sources } = parsed;
  const manifest = { metadata, nodes: inKeyOrder(nodes), disabled: inKeyOrder(disabled), sources: inKeyOrder(sources) };
  mkdirSync(dirname(MANIFEST), { recursive: true });
  writeFileSync(MANIFEST, `${JSON.stringify(manifest, undefined, 2)}\n`);
  console.log(`Wrote ${MANIFEST}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
