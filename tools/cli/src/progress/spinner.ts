import { writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isTerminal } from '../formats/colour.js';

const QUIET_MS = 1000;
const [IDLE, DRAWING, STOPPED] = [0, 1, 2];
const [STATE, HAS_DRAWN] = [0, 1];
const CLEAR_LINE = '\r\x1b[K';

// The engine is synchronous, so only another thread can draw while it works.
const DRAW = `
const { writeSync } = require('node:fs');
const { label, shared, startedAt } = require('node:worker_threads').workerData;
for (let frame = 0; Atomics.wait(shared, ${STATE}, ${IDLE}, 100) === 'timed-out'; frame += 1) {
  const elapsed = Date.now() - startedAt;
  if (elapsed < ${QUIET_MS} || Atomics.compareExchange(shared, ${STATE}, ${IDLE}, ${DRAWING}) !== ${IDLE}) continue;
  try {
    Atomics.store(shared, ${HAS_DRAWN}, 1);
    writeSync(2, ${JSON.stringify(CLEAR_LINE)} + '-\\\\|/'[frame % 4] + ' ' + label + ' ' + Math.floor(elapsed / 1000) + ' s');
  } finally {
    Atomics.store(shared, ${STATE}, ${IDLE});
    Atomics.notify(shared, ${STATE});
  }
}`;

/**
 * On a terminal, shows `label` with the time taken once the command has run for a second.
 * Call what it returns before printing anything.
 */
export function startSpinner(label: string): () => void {
  if (!isTerminal(process.stderr)) return () => {};
  const { Worker }: typeof import('node:worker_threads') = createRequire(import.meta.url)('node:worker_threads');
  const shared = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  const worker = new Worker(DRAW, { eval: true, workerData: { label, shared, startedAt: performance.timeOrigin } });
  // A spinner that cannot draw is no reason to fail the work.
  worker.on('error', () => {}).unref();
  return () => {
    while (Atomics.compareExchange(shared, STATE, IDLE, STOPPED) === DRAWING) Atomics.wait(shared, STATE, DRAWING);
    Atomics.notify(shared, STATE);
    if (Atomics.exchange(shared, HAS_DRAWN, 0) === 1) writeSync(2, CLEAR_LINE);
  };
}
