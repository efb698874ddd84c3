import { mkdirSync, symlinkSync } from 'node:fs';
import { test } from 'vitest';
import { DPB, scratchDir } from '#core/testing';
import { followTutorial, tutorialSteps } from './support/tutorial.js';

// package.stack.test.ts runs all of it.
test('the tutorial prints what it shows, as far as it needs only Node and git', () => {
  const dir = scratchDir();
  mkdirSync(`${dir}/node_modules/.bin`, { recursive: true });
  mkdirSync(`${dir}/node_modules/nx`);
  symlinkSync(DPB, `${dir}/node_modules/.bin/dpb`);
  const steps = tutorialSteps().filter(({ command }) => !/^(npm|nx|python) /.test(command));
  followTutorial(dir, steps, { PATH: process.env.PATH });
});
