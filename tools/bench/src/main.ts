import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { Bench } from './bench.js';
import { engineRows } from './engine-rows.js';

const GROUPS: Readonly<Record<string, (bench: Bench) => void | Promise<void>>> = {
  engine: engineRows,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = wanted.filter((name) => !Object.hasOwn(GROUPS, name));
if (unknown.length > 0) {
  console.error(`no group ${unknown.join(', ')}; there are: ${Object.keys(GROUPS).join(', ')}`);
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'dpb-bench-')));
const bench = new Bench(scratch);
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
bench.printHead();
try {
  for (const name of wanted) await GROUPS[name]?.(bench);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
process.exitCode = bench.missed === 0 ? 0 : 1;
