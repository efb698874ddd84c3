import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { dpb, PROJECT_ROOT, type TestRepo } from '#core/testing';
import { pythonEnvironment } from '../../../../../tools/stack/src/python.js';
import { FILES } from './repo.js';

type Environment = Record<string, string>;

export const DUCKDB = { DPB_CONNECTION_WAREHOUSE: 'duckdb:warehouse.duckdb' };

/** Runs a program to its end, whatever its exit code. */
export function run(program: string, args: string[], cwd: string, env: Environment = DUCKDB) {
  return new Promise<{ ok: boolean; output: string }>((resolve) => {
    execFile(program, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ ok: error === null, output: stdout + stderr }),
    );
  });
}

export function succeeded({ ok, output }: { ok: boolean; output: string }) {
  expect(ok, output).toBe(true);
  return output;
}

export async function dbt(dir: string, args: string[], { release = 'dbt', env = DUCKDB as Environment } = {}) {
  return run(join(await pythonEnvironment(release), 'dbt'), ['--no-use-colors', ...args], dir, env);
}

export async function python(dir: string, args: string[], env?: Environment) {
  return run(join(await pythonEnvironment('dbt'), 'python'), args, dir, env);
}

export function readJson(dir: string, file: string) {
  return JSON.parse(readFileSync(join(dir, file), 'utf8'));
}

export function generate(dir: string) {
  const { status, stdout, stderr } = dpb(dir, ['generate']);
  expect(status, stdout + stderr).toBe(0);
}

/** Errors, then warnings, each as `file:line rule`. */
export function validate(dir: string) {
  const { problems, warnings } = JSON.parse(dpb(dir, ['validate', '--json']).stdout);
  return [...problems, ...warnings].map(({ file, line, rule }) => `${file}:${line} ${rule}`);
}

/** Gives a test repo the example's profile, which serves both warehouses. */
export function withProfile(repo: TestRepo) {
  const profiles = readFileSync(join(PROJECT_ROOT, 'profiles.yml'), 'utf8').replace('jaffle_shop:', 'library:');
  return repo.write('profiles.yml', profiles).append(FILES.root, 'dbt: { profiles_dir: . }\n');
}
