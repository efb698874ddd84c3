import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dpb, exampleRepo, filesBelow } from '#core/testing';

const ENVIRONMENTS = `environments:
  dev: { warehouse: duckdb, orchestrator: local }
  staging: { connection: staging, output_dir: dags/staging, dbt: { target: staging, threads: 2 } }
`;
const withEnvironments = (text = ENVIRONMENTS) => exampleRepo().append('datapatchbay.yaml', text);
const withVariable = (name: string) => ({ env: { ...process.env, DPB_ENV: name } });

test('an environment has its own folder, overrides every level, and changes no committed file', () => {
  const dir = withEnvironments()
    .append('data-products/agg_jaffle_sales/dataproduct.yaml', 'orchestrator: airflow\n')
    .toDisk();
  const changedBy = (args: string[], name: string) => {
    const { changed, output_dir } = JSON.parse(dpb(dir, ['generate', '--json', ...args], withVariable(name)).stdout);
    expect(changed.filter((file: string) => !file.startsWith(`${output_dir}/`))).toEqual([]);
    return [output_dir, filesBelow(`${dir}/${output_dir}`)['agg_jaffle_sales.py']];
  };
  expect(changedBy(['--env', 'dev'], 'staging')).toEqual([
    'generated-dev',
    expect.stringMatching(/warehouse="duckdb".*dpb\.main/s),
  ]);
  expect(changedBy([], 'staging')).toEqual([
    'dags/staging',
    expect.stringMatching(/connection="staging".*target="staging",\s+threads=2/s),
  ]);
  expect(changedBy([], '')).toEqual(['generated', expect.stringMatching(/warehouse="postgres".*airflow_dag/s)]);
});

test('an unknown environment is refused before anything is written', () => {
  const dir = withEnvironments().toDisk();
  const { status, stderr } = dpb(dir, ['generate', '--env', 'stagin']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/no environment .stagin.*staging/)]);
  expect(dpb(dir, ['roles'], withVariable('prod')).status).toBe(2);
  expect(['generated', 'generated-stagin'].filter((folder) => existsSync(`${dir}/${folder}`))).toEqual([]);
});

test('validate finds an environment that cannot be generated, and the others still can', () => {
  const repo = withEnvironments(`${ENVIRONMENTS}  night: { orchestrator: cron }\n`);
  expect(repo.problems().map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/^in the environment .night.*cron/),
  );
  const dir = repo.toDisk();
  expect([[], ['--env', 'night']].map((args) => dpb(dir, ['generate', ...args]).status)).toEqual([0, 1]);
});
