import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { Bench } from './bench.js';

// Each file <group>-rows.ts exports `rows`.
const groups = readdirSync(new URL('.', import.meta.url)).flatMap((file) => /^(.+)-rows\.ts$/.exec(file)?.[1] ?? []);

const wanted = process.argv.length > 2 ? process.argv.slice(2) : groups;
const unknown = wanted.filter((name) => !groups.includes(name));
if (unknown.length > 0) {
  console.error(`no group ${unknown.join(', ')}; there are: ${groups.join(', ')}`);
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'dpb-bench-')));
const bench = new Bench(scratch);
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
bench.printHead();
try {
  for (const name of wanted) {
    const { rows }: { rows(bench: Bench): void | Promise<void> } = await import(`./${name}-rows.js`);
    await rows(bench);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
process.exitCode = bench.missed === 0 ? 0 : 1;
