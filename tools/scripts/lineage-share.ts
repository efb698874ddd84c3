import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Library from '../api/src/index.js';
import { PROJECT_ROOT } from './project.js';

// Says how many models of a parsed dbt project resolve, how long each takes, and why the others are unknown.

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error('Name a dbt project that has a manifest and a datapatchbay.yaml.');

const { lineage }: typeof Library = await import(pathToFileURL(join(PROJECT_ROOT, 'dist/index.js')).href);

function timed(dir: string): { report: Library.LineageReport; milliseconds: number } {
  const start = process.cpuUsage();
  const report = lineage(dir);
  const { user, system } = process.cpuUsage(start);
  return { report, milliseconds: (user + system) / 1000 };
}

// Neither call has a cache. The first one also pays for compiling the parser and our own code.
const [first, second] = [timed(folder), timed(folder)];
const { relations } = first.report;
const models = relations.filter(({ kind }) => kind === 'model' || kind === 'snapshot');
const unknown = models.filter(({ resolved }) => !resolved);
const share = (100 * (1 - unknown.length / models.length)).toFixed(1);
const each = (milliseconds: number): string => (milliseconds / models.length).toFixed(1);
console.log(`${models.length - unknown.length} of ${models.length} models resolve (${share}%)`);
console.log(
  `CPU for each: ${each(first.milliseconds)} ms in a new process, ${each(second.milliseconds)} ms after that`,
);
const reasons = [...new Set(unknown.map(({ reason }) => reason))].map((reason) =>
  unknown.filter((one) => one.reason === reason),
);
for (const some of reasons.sort((a, b) => b.length - a.length)) {
  console.log(`${some.length}\t${some[0]?.reason}, such as ${some[0]?.file}:${some[0]?.line}`);
}
