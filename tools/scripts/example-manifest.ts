import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { cutEntry } from '../../libs/integrations/dbt/src/manifest/parse.js';
import { pythonEnvironment } from '../stack/src/python.js';
import { TELEMETRY_OFF } from './telemetry.js';

// Parses the dbt project in the current folder, and keeps the part of its manifest that dpb reads.

const MANIFEST = 'dbt/manifest.json';

// The example calls none of dbt's own macros, and they would be most of the file.
const SECTIONS = ['metadata', 'nodes', 'disabled', 'sources'];

/** Sorted, since dbt lists nodes in the order in which the file system gives it their files. */
function cutSection(name: string, section: object): object {
  const entries = Object.entries(section).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([id, value]) => [id, cutEntry(name, value, id)]));
}

const dbt = join(await pythonEnvironment('dbt'), 'dbt');
const scratch = mkdtempSync(join(tmpdir(), 'dpb-manifest-'));
try {
  execFileSync(
    dbt,
    ['parse', '--target', 'duckdb', '--profiles-dir', '.', '--target-path', scratch, '--log-path', scratch],
    {
      env: { ...process.env, ...TELEMETRY_OFF },
      stdio: 'inherit',
    },
  );
  const parsed = JSON.parse(readFileSync(join(scratch, 'manifest.json'), 'utf8'));
  const manifest = Object.fromEntries(SECTIONS.map((name) => [name, cutSection(name, parsed[name])]));
  mkdirSync(dirname(MANIFEST), { recursive: true });
  writeFileSync(MANIFEST, `${JSON.stringify(manifest, undefined, 2)}\n`);
  console.log(`Wrote ${MANIFEST}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
