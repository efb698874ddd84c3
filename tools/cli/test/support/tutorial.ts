import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { PROJECT_ROOT } from '#core/testing';

interface Step {
  command: string;
  shown: string;
}

const SEPARATOR = '@@ exit';

/** Each `$` line of a console block with the output below it, and each block that names a file, as a command that writes it. */
export function tutorialSteps(start: 'empty folder' | 'dbt project' = 'empty folder'): Step[] {
  const whole = readFileSync(`${PROJECT_ROOT}docs/tutorial.md`, 'utf8').replaceAll('\r\n', '\n');
  const [install, fromEmpty, fromDbt] = whole.split(/^## (?:Start a repo|From a dbt project)$/m);
  const page = install + (start === 'empty folder' ? fromEmpty : fromDbt);
  return [...page.matchAll(/^```\w+ ?(.*)\n([\s\S]*?)^```/gm)].flatMap(([, file, body]) => {
    if (file) return [{ command: `cat > ${file} <<'END'\n${body}END`, shown: '' }];
    return [...body.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, command, shown]) => ({ command, shown }));
  });
}

/** Runs the steps in one shell. Each must print what is shown, and fail only if that has a problem in it. */
export function followTutorial(cwd: string, steps: Step[], env: NodeJS.ProcessEnv) {
  const script = steps.map(({ command }) => `{ ${command}\n} 2>&1\necho "${SEPARATOR} $?"`).join('\n');
  const team = { NAME: 'test', EMAIL: 'test@example.com' };
  const identity = Object.entries(team).flatMap(([key, value]) =>
    ['AUTHOR', 'COMMITTER'].map((who) => [`GIT_${who}_${key}`, value]),
  );
  const { stdout } = spawnSync('bash', ['--norc', '-c', script], {
    cwd,
    encoding: 'utf8',
    env: { ...env, ...Object.fromEntries(identity) },
  });
  const outcomes = [...stdout.matchAll(new RegExp(`(.*?)${SEPARATOR} (\\d+)\\n`, 'gs'))];
  expect(outcomes).toHaveLength(steps.length);
  steps.forEach(({ command, shown }, index) => {
    const [, printed, status] = outcomes[index];
    const pieces = shown
      .trim()
      .split(/\s*\.\.\.\s*/)
      .map((piece) => piece.replace(/[^\w\s]/g, '\\$&'));
    expect(printed.trim(), command).toMatch(new RegExp(`^${pieces.join('.*')}$`, 's'));
    expect(status, `${command}\n${printed}`).toBe(/ \[[a-z-]+\]$/m.test(shown) ? '1' : '0');
  });
}
