import { appendFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pythonEnvironment } from '../../stack/src/python.js';
import type { Bench } from './bench.js';
import { dpbJob } from './measure.js';

const DESCRIPTOR = 'datapackage.json';
const FIELDS = [
  { name: 'id', type: 'integer' },
  { name: 'customer', type: 'string' },
  { name: 'amount', type: 'number' },
  { name: 'ordered_on', type: 'date' },
];
const ROW = '1041,Corner shop,14.50,2026-03-02\n';
const LARGEST_WRITE = 10_000_000;

function packageOfSize(bench: Bench, bytes: number): string {
  const dir = bench.folder(`data-${bytes}`);
  const resources = [{ name: 'orders', type: 'table', path: 'orders.csv', schema: { fields: FIELDS } }];
  writeFileSync(path.join(dir, DESCRIPTOR), JSON.stringify({ name: 'shop', resources }));
  const file = path.join(dir, 'orders.csv');
  writeFileSync(file, `${FIELDS.map(({ name }) => name).join(',')}\n`);
  const block = ROW.repeat(Math.ceil(Math.min(bytes, LARGEST_WRITE) / ROW.length));
  for (let written = 0; written < bytes; written += block.length) appendFileSync(file, block);
  return dir;
}

export async function rows(bench: Bench): Promise<void> {
  const frictionless = path.join(await pythonEnvironment('frictionless'), 'frictionless');
  const large = packageOfSize(bench, 200_000_000);
  const work = dpbJob('`dpb data validate`, a CSV file of 200 MB', large, 'data', 'validate', DESCRIPTOR);
  bench.row({
    work,
    against: {
      label: '`frictionless validate --limit-rows 1`',
      cwd: large,
      // Without its bytecode cache, Python would compile frictionless on every run, and flatter us.
      env: { PYTHONDONTWRITEBYTECODE: '' },
      command: [frictionless, 'validate', '--limit-rows', '1', DESCRIPTOR],
    },
    reach: { timesFaster: 4 },
    rounds: 11,
  });
  bench.row({
    work,
    against: dpbJob('the same on 1 KB', packageOfSize(bench, 1000), 'data', 'validate', DESCRIPTOR),
    reach: { atMost: 1.2 },
    rounds: 21,
  });
}
