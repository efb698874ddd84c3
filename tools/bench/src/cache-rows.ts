import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Bench, SyntheticRepo } from './bench.js';
import { editTable, firstRunJob, floorJobs, letFilesSettle, rewriteManifest } from './engine-jobs.js';
import { dpbJob, type Job, runOnce } from './measure.js';

const SIZE = 1000;
const NOTICES_THE_EDIT = { exitCode: 1, prints: '[dbt-file-stale]' };

let additions = 0;

function addPort({ dir, products }: SyntheticRepo): void {
  additions += 1;
  const [productDir, port] = [path.join(dir, products[0]?.dir ?? ''), `${products[0]?.folder}_extra${additions}`];
  mkdirSync(`${productDir}/outputs/${port}`);
  writeFileSync(`${productDir}/outputs/${port}/port.yaml`, 'schema_version: 1\naccess:\n  readers: [analysts]\n');
  const table = 'name: extra\ncolumns: [{ name: id, type: integer }]\nbuild: { entrypoint: "src/build.py:build" }\n';
  writeFileSync(
    `${productDir}/outputs/${port}/extra.yaml`,
    `schema_version: 1\n${table.replace('extra', `extra${additions}`)}`,
  );
  const file = `${productDir}/dataproduct.yaml`;
  writeFileSync(file, readFileSync(file, 'utf8').replace('outputs: [', `outputs: [${port}, `));
}

function addProduct({ dir }: SyntheticRepo): void {
  additions += 1;
  const folder = `sa_extra${additions}`;
  const files = {
    'dataproduct.yaml': `name: extra${additions}\nkind: source-aligned\nowner: Team\ndomain: sales\ninputs: [${folder}_private]\noutputs: [${folder}]`,
    [`inputs/${folder}_private/port.yaml`]: 'source: till\nschedule: "0 5 * * *"',
    [`outputs/${folder}/port.yaml`]: 'access: { readers: [analysts] }',
    [`outputs/${folder}/extra.yaml`]:
      'name: extra\ncolumns: [{ name: id, type: integer }]\nbuild: { entrypoint: "build.py:build" }',
    'build.py': '',
  };
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(dir, 'data-products', folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text && `schema_version: 1\n${text}\n`);
  }
}

export function rows(bench: Bench): void {
  const against = floorJobs(bench, 'cache')(SIZE);
  const [repo, clone] = [bench.copyOfRepo(SIZE, 'cached'), bench.copyOfRepo(SIZE, 'clone')];
  const validate = (label: string, { dir } = repo): Job => dpbJob(`\`dpb validate\` ${label}`, dir, 'validate');
  const row = (work: Job, atMost: number): void => void bench.row({ work, against, reach: { atMost } });
  letFilesSettle();

  row(firstRunJob(bench, SIZE), 1.5);
  runOnce(validate('to fill the cache'));
  const restoreCache = (): void => {
    rmSync(`${clone.dir}/.dpb`, { recursive: true, force: true });
    cpSync(`${repo.dir}/.dpb`, `${clone.dir}/.dpb`, { recursive: true });
    editTable(clone);
  };
  row(
    {
      ...validate('in a fresh clone, with a restored cache and one edit', clone),
      ...NOTICES_THE_EDIT,
      prepare: restoreCache,
    },
    0.6,
  );
  row(validate('after nothing'), 0.15);
  row({ ...validate('after a new port'), prepare: () => addPort(repo) }, 0.35);
  row({ ...validate('after a new product'), prepare: () => addProduct(repo) }, 0.35);
  row({ ...validate('after a `dbt parse` that changed nothing'), prepare: () => rewriteManifest(repo) }, 0.6);
  letFilesSettle();
  row({ ...validate('after one edited table'), ...NOTICES_THE_EDIT, prepare: () => editTable(repo) }, 0.25);
}
