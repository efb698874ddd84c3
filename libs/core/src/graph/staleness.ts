import { perProduct, perRepo, remembered } from '../model/derived.js';
import type { Repo } from '../model/repo.js';
import { analyseSchedule } from '../model/time/cron-gap.js';
import { describeMinutes } from '../model/time/duration.js';
import { groupBy } from '../syntax/collections.js';
import { quoted } from '../syntax/text/wording.js';
import { readsOf } from './reads.js';

/** How old an input of a product may get, and why. */
export interface Staleness {
  readonly minutes: number;
  readonly product: string;
  /** The port that has the schedule or the promise. */
  readonly file: string;
  readonly reason: string;
}

/** One for each source with a usable schedule, and for each port that the product reads and that makes a promise. */
export const stalenessOfInputs = perProduct('staleness', (repo, { folder: product, inputs }): Staleness[] => [
  ...inputs.flatMap((port) => {
    if (port.form !== 'source' || port.schedule === undefined) return [];
    const analysis = analyseSchedule(port.schedule);
    if ('refusal' in analysis) return [];
    const reason = `its source ${quoted(port.name)} runs on ${quoted(port.schedule)}, up to ${describeMinutes(analysis.gap).words} apart`;
    return [{ minutes: analysis.gap, product, file: port.file, reason }];
  }),
  ...readsOf(repo, product).flatMap(({ from, port }) => {
    if (port?.freshness === undefined) return [];
    const reason = `it reads ${quoted(from)}, which promises ${port.freshness.text}`;
    return [{ minutes: port.freshness.minutes, product, file: port.file, reason }];
  }),
]);

/** The slowest inputs go first and flow downstream through ports without a promise, so each product is met once. */
const slowestInputs = perRepo('slowest-inputs', (repo) => {
  const unpromised = repo.folders.flatMap((reader) =>
    readsOf(repo, reader).flatMap(({ port }) => (port && !port.freshness ? [{ reader, producer: port.product }] : [])),
  );
  const readers = groupBy(unpromised, ({ producer }) => producer);
  const inputs = repo.folders.flatMap((folder) => stalenessOfInputs(repo, folder));
  const slowest = new Map<string, Staleness>();
  for (const input of inputs.sort((a, b) => b.minutes - a.minutes)) {
    const pending = [input.product];
    for (const folder of pending) {
      if (slowest.has(folder)) continue;
      slowest.set(folder, input);
      for (const { reader } of readers.get(folder) ?? []) pending.push(reader);
    }
  }
  return slowest;
});

const slowestInput = remembered('slowest-input', (repo, folder) => slowestInputs(repo).get(folder) ?? null);

/** What bounds the freshness of a product's ports that promise none: its slowest input, through any number of such ports. */
export function slowestInputOf(repo: Repo, folder: string): Staleness | undefined {
  return slowestInput(repo, folder) ?? undefined;
}
