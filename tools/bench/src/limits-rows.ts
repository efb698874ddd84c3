import { appendFileSync, truncateSync } from 'node:fs';
import path from 'node:path';
import type { Bench } from './bench.js';
import { dpbJob, type Job } from './measure.js';
import { type Shape, usualShape } from './synthetic-products.js';

const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=512' };
const MEBIBYTE = 2 ** 20;

/** Nearly 4 MiB of the cheapest nodes, so that the parser has the most to do before it meets the fault. */
const BULK = `  bulk: [${'0,'.repeat(2 * MEBIBYTE - 10_000)}]\n`;
const ALIAS_BOMB = Array.from(
  { length: 9 },
  (_, level) => `  a${level + 1}: &a${level + 1} [${`*a${level}, `.repeat(10)}]\n`,
);

const PAST_A_LIMIT: Readonly<Record<string, string>> = {
  'a YAML file of 400 MiB': '',
  'nesting past 64 at the end of 4 MiB': `${BULK}  deep: ${'['.repeat(70)}${']'.repeat(70)}\n`,
  'nesting 2,000,000 deep': `  deep: ${'['.repeat(2_000_000)}${']'.repeat(2_000_000)}\n`,
  'aliases for 10^9 nodes at the end of 4 MiB': `${BULK}  a0: &a0 x\n${ALIAS_BOMB.join('')}`,
};

/** Each at ten times a size that is already generous. */
const GROWTH: readonly { size: number; what: string; shape(size: number): Shape }[] = [
  { size: 2000, what: 'columns in a table', shape: (columns) => ({ ...usualShape(2), columns }) },
  { size: 500, what: 'tables in a product', shape: (tables) => ({ ...usualShape(2), tables }) },
  {
    size: 5000,
    what: 'products in a chain',
    shape: (products) => ({ products, tables: 1, columns: 3, reads: (index) => (index > 0 ? [index - 1] : []) }),
  },
  {
    size: 1000,
    what: 'readers of a port',
    shape: (readers) => ({ products: readers + 1, tables: 1, columns: 3, reads: (index) => (index > 0 ? [0] : []) }),
  },
];

function refusalRows(bench: Bench): void {
  const refuse = (what: string, prints: string, spoil: (dir: string) => void): void => {
    const { dir } = bench.repoOfShape(what, usualShape(2));
    spoil(dir);
    bench.deadline(
      { ...dpbJob(`refusing ${what}`, dir, 'validate', '--no-cache'), env: SMALL_HEAP, exitCode: 1, prints },
      2,
    );
  };
  for (const [what, meta] of Object.entries(PAST_A_LIMIT)) {
    refuse(what, '[file-limit]', (dir) => {
      const file = path.join(dir, 'datapatchbay.yaml');
      if (meta === '') truncateSync(file, 400 * MEBIBYTE);
      else appendFileSync(file, `meta:\n${meta}`);
    });
  }
  refuse('a manifest past 2 GiB', '2 GiB', (dir) =>
    truncateSync(path.join(dir, 'target/manifest.json'), 2049 * MEBIBYTE),
  );
}

export function rows(bench: Bench): void {
  refusalRows(bench);
  for (const { size, what, shape } of GROWTH) {
    // It validates and renders everything, and exits 1 because the pipelines are not there.
    const job = (count: number, label: string): Job => {
      const { dir } = bench.repoOfShape(`${count} ${what}`, shape(count));
      return { ...dpbJob(label, dir, 'generate', '--check', '--no-cache'), exitCode: 1, prints: 'would write' };
    };
    const work = job(size, `\`dpb generate --check\`, ${size.toLocaleString('en')} ${what}`);
    bench.row({ work, against: job(size / 10, 'a tenth of that'), reach: { atMost: 12 }, rounds: 3 });
  }
}
