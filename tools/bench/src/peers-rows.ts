import path from 'node:path';
import { pythonEnvironment } from '../../stack/src/python.js';
import type { Bench } from './bench.js';
import { validateJob } from './engine-jobs.js';
import { dpbJob, runOnce } from './measure.js';

// What `datacontract lint` does for each file, without paying for Python's start more than once.
const LINT_ALL = `
import pathlib, sys
from datacontract.data_contract import DataContract
files = sorted(pathlib.Path(sys.argv[1]).glob("*.yaml"))
failed = [file.name for file in files if not DataContract(data_contract_file=str(file)).lint().has_passed()]
sys.exit(f"of {len(files)} contracts, these fail: {failed}" if failed or len(files) != 100 else 0)
`;

export async function rows(bench: Bench): Promise<void> {
  const work = validateJob(bench, 100);
  const { dir } = bench.copyOfRepo(100, 'peers');

  const dbt = path.join(await pythonEnvironment('dbt'), 'dbt');
  bench.row({
    work,
    against: {
      label: '`dbt parse --no-partial-parse`',
      cwd: dir,
      command: [dbt, 'parse', '--no-partial-parse', '--quiet'],
    },
    reach: { timesFaster: 10 },
    rounds: 3,
  });

  const contracts = bench.folder('contracts');
  runOnce(dpbJob('export', dir, 'export', 'odcs', '--output', contracts));
  const python = path.join(await pythonEnvironment('datacontract'), 'python');
  bench.row({
    work,
    against: { label: '`datacontract lint`, one process', cwd: dir, command: [python, '-c', LINT_ALL, contracts] },
    reach: { timesFaster: 5 },
    rounds: 3,
  });
}
