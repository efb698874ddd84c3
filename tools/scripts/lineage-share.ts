import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { LineageReport } from '../api/src/index.js';
import { dpbJob, measure } from '../bench/src/measure.js';
import { writeFiles } from '../bench/src/write-files.js';
import { DPB } from './project.js';

// Says how many models of a parsed dbt project resolve, how long each takes, and why the others are unknown.

const ROUNDS = 9;

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error('Name a dbt project that has a manifest and a datapatchbay.yaml.');

function modelsIn(cwd: string): LineageReport['relations'] {
  const json = execFileSync(process.execPath, [DPB, 'lineage', '--json', '--no-cache'], { cwd, maxBuffer: 2 ** 30 });
  const { relations }: LineageReport = JSON.parse(json.toString());
  return relations.filter(({ kind }) => kind === 'model' || kind === 'snapshot');
}

/** The least that makes the command start its SQL parser. */
function writeSmallestProject(dir: string): void {
  const one = { resource_type: 'model', name: 'one', package_name: 'p', original_file_path: 'models/one.sql' };
  const files = {
    'datapatchbay.yaml': 'schema_version: 1\n',
    'dbt_project.yml': 'name: p\n',
    'models/one.sql': 'select 1 as one\n',
    'target/manifest.json': JSON.stringify({ metadata: { project_name: 'p' }, nodes: { 'model.p.one': one } }),
  };
  writeFiles(dir, Object.entries(files));
  if (!modelsIn(dir)[0]?.resolved) throw new Error('The smallest project did not reach the SQL parser.');
}

const models = modelsIn(folder);
const unknown = models.filter(({ resolved }) => !resolved);
const share = (100 * (1 - unknown.length / models.length)).toFixed(1);
console.log(`${models.length - unknown.length} of ${models.length} models resolve (${share}%)`);

const smallest = mkdtempSync(path.join(tmpdir(), 'dpb-lineage-'));
try {
  writeSmallestProject(smallest);
  const jobs = [folder, smallest].map((dir) => dpbJob('dpb lineage', dir, 'lineage', '--unknown', '--no-cache'));
  const [whole = 0, start = 0] = measure(jobs, ROUNDS).map(({ seconds }) => seconds * 1000);
  const each = (milliseconds: number): string => `${(milliseconds / models.length).toFixed(1)} ms`;
  console.log(`${each(whole - start)} a model, or ${each(whole)} with the command's start of ${start.toFixed(0)} ms`);
} finally {
  rmSync(smallest, { recursive: true });
}

const reasons = [...new Set(unknown.map(({ reason }) => reason))].map((reason) =>
  unknown.filter((one) => one.reason === reason),
);
for (const some of reasons.sort((a, b) => b.length - a.length)) {
  console.log(`${some.length}\t${some[0]?.reason}, such as ${some[0]?.file}:${some[0]?.line}`);
}
