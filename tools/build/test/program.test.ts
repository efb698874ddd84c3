import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '#core/testing';

test('a new process accepts the bytecode that the build saved', () => {
  const script = "console.log((await import('./dist/dpb.js')).program.script.cachedDataRejected)";
  const args = ['--input-type=module', '-e', script, 'validate', '--no-cache'];
  expect(execFileSync(process.execPath, args, { cwd: PROJECT_ROOT, encoding: 'utf8', stdio: 'pipe' })).toBe('false\n');
});
