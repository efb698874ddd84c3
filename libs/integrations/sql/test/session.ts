import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { SqlScript } from '#core';
import { pythonEnvironment } from '../../../../tools/stack/src/python.js';
import type { Execute, Outcome } from './engines.js';
import type { Call, Site } from './shop.js';

export const PYTHON = join(await pythonEnvironment('dbt'), 'python');

export type Session = ReturnType<typeof openSession>;

/** A connection in a Python process of its own, for queries, scripts and calls of the run-time. */
export function openSession(url: string, driver = 'psycopg2', style = 'autocommit') {
  const child = spawn(PYTHON, [fileURLToPath(new URL('session.py', import.meta.url)), driver, url, style], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const exited = new Promise((resolve) => child.on('exit', resolve));
  const ask = async (request: string | SqlScript | Call | { reconnect: string }) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await answers.next();
    const { result, error } = done ? { result: undefined, error: 'the session ended' } : JSON.parse(value);
    if (error !== undefined) throw new Error(error);
    return result;
  };
  return {
    execute: ask as Execute,
    run: ask as (script: SqlScript) => Promise<Outcome>,
    call: ask as Site['call'],
    /** Lets a call go on that has stopped at its `pauseAt`. */
    resume: () => ask('') as ReturnType<Site['call']>,
    reconnect: (to: string) => ask({ reconnect: to }),
    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
