import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { DPB, LIBRARY, libraryRepo, TestRepo } from '#core/testing';

const DRIVER = fileURLToPath(new URL('support/terminal.py', import.meta.url));

/** Runs dpb on a pseudo-terminal. Each step waits for a text, then types. */
function onTerminal(cwd: string, args: string[], steps: [string, string][] = [], env = {}) {
  const plan = JSON.stringify({ command: [process.execPath, DPB, ...args], steps });
  const options = {
    cwd,
    encoding: 'utf8',
    timeout: 120_000,
    env: { PATH: process.env.PATH, TERM: 'xterm', ...env },
  } as const;
  return JSON.parse(execFileSync('python3', [DRIVER, plan], options)) as { status: number; screen: string };
}

test('new asks for what is missing, and asks again after a wrong answer', () => {
  const dir = new TestRepo().toDisk();
  const { status } = onTerminal(
    dir,
    ['new', '--domain', 'lending'],
    [
      ['called?', 'fines!\r'],
      ['not snake_case', '\u007f\r'],
      ['What kind', '\r'],
      ['numbers?', 'Finance team\r'],
      ['code?', '\r'],
      ['come from?', 'The till\r'],
      ['loaded?', '\r'],
      ['builds its tables?', '\r'],
    ],
  );
  expect(status).toBe(0);
  expect(readFileSync(`${dir}/data-products/sa_fines/dataproduct.yaml`, 'utf8')).toContain(
    'domain: lending\nowner: Finance team\ninputs:',
  );
  expect(readFileSync(`${dir}/data-products/sa_fines/inputs/sa_fines_private/port.yaml`, 'utf8')).toMatch(
    /The till\nschedule: .?0 5 /,
  );
});

test.each([
  ['Ctrl-C', '\u0003'],
  ['Ctrl-D', '\u0004'],
])('%s leaves nothing behind, and gives the cursor back', (_, key) => {
  const dir = new TestRepo().toDisk();
  const { status, screen } = onTerminal(
    dir,
    ['new'],
    [
      ['called?', 'fines\r'],
      ['What kind', key],
    ],
  );
  expect([status, readdirSync(dir)]).toEqual([130, ['datapatchbay.yaml']]);
  expect(screen.lastIndexOf('\u001b[?25h')).toBeGreaterThan(screen.lastIndexOf('\u001b[?25l'));
});

test('--no-input does not ask even there', () => {
  expect(onTerminal(new TestRepo().toDisk(), ['new', '--no-input'])).toMatchObject({ status: 2 });
});

test('problems are coloured, unless NO_COLOR is set', () => {
  const dir = libraryRepo().append(LIBRARY.loansProduct, 'ownr: x\n').toDisk();
  expect(onTerminal(dir, ['validate']).screen).toContain('\u001b[31m[unknown-key]');
  expect(onTerminal(dir, ['validate'], [], { NO_COLOR: '1' }).screen).not.toContain('\u001b');
});

test('slow work shows progress while the engine is busy, and clears it', () => {
  // The plugin's check blocks until a key is pressed, which the test does once it has seen the progress.
  const repo = libraryRepo().append(LIBRARY.root, 'plugins: [./slow.cjs]\n');
  repo.write(
    'slow.cjs',
    `const fs = require('node:fs');
const repo = () => {
  fs.readSync(0, Buffer.alloc(1));
  return [];
};
module.exports = { executors: [{ name: 'slow', usesRuntime: false, steps: () => [], checks: { rules: [], repo } }] };`,
  );
  const table = repo.read(LIBRARY.scans);
  for (let index = 0; index < 250; index += 1)
    repo.write(LIBRARY.scans.replace('scans', `t${index}`), table.replace('scans', `t${index}`));
  const { status, screen } = onTerminal(repo.toDisk(), ['validate'], [['Checking', '\r']]);
  expect([status, screen.split('\u001b[K').at(-1)]).toEqual([0, '2 data products checked: no problems\r\n']);
});
