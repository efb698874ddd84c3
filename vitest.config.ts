import { defineConfig, type Plugin } from 'vitest/config';
import { compileAsset, isAsset } from './tools/build/src/asset-modules.js';
import { TELEMETRY_OFF } from './tools/scripts/telemetry.js';

const assets: Plugin = {
  name: 'assets',
  enforce: 'pre',
  load: (file) => (isAsset(file) ? compileAsset(file) : undefined),
};

const STACK_TESTS = '{libs,tools}/**/*.stack.test.ts';

/** Slow tests that repeat another on a second system. `DPB_STACK_TESTS=all` runs them too. */
const REPEATS = [
  'airflow-3.1: backfills go in turn',
  'only good loads of a dbt table',
  'the same rows under (airflow|dagster) on duckdb',
  'in Python and SQL, under dagster',
  'behind a session pooler',
  'two environments of one checkout',
  'on DuckDB, the repo.s own project becomes products',
];

export default defineConfig({
  plugins: [assets],
  test: {
    env: TELEMETRY_OFF,
    testNamePattern: process.env.DPB_STACK_TESTS === 'all' ? undefined : `^(?!.*(${REPEATS.join('|')}))`,
    // Most tests wait on a child process, so the default of one core to spare would idle it.
    maxWorkers: '100%',
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{libs,tools}/**/*.test.ts'],
          exclude: [STACK_TESTS],
          testTimeout: process.env.DPB_FUZZ_RUNS ? 0 : 300_000,
          hookTimeout: 300_000,
        },
      },
      {
        extends: true,
        test: { name: 'stack', include: [STACK_TESTS], testTimeout: 900_000, hookTimeout: 900_000 },
      },
    ],
  },
});
