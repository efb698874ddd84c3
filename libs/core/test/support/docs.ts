import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { DPB, PROJECT_ROOT } from './dpb.js';

/** The lines of a page's shell blocks, without their comments. */
export function commandsOfPage(page: string) {
  const text = readFileSync(`${PROJECT_ROOT}docs/${page}`, 'utf8');
  return [...text.matchAll(/^ *```sh\n(.*?)^ *```/gms)]
    .flatMap(([, block]) => block.replaceAll('\\\n', '').split('\n'))
    .map((line) => line.replace(/ +#.*/, '').trim())
    .filter(Boolean);
}

/** The first command of a page that starts with this text. */
export function documented(page: string, start: string) {
  const command = commandsOfPage(page).find((line) => line.startsWith(start));
  if (command === undefined) throw new Error(`${page} has no command that starts with ${start}`);
  return command;
}

/** What a script prints in bash, where `dpb` is the built command. It has no terminal, so a prompt reads `input`. */
export function inShell(script: string, options: { cwd: string; env: NodeJS.ProcessEnv; input?: string }) {
  const withDpb = `dpb() { '${process.execPath}' '${DPB}' "$@"; }\n${script}`;
  const detached = { ...options, detached: true, stdio: 'pipe', encoding: 'utf8' } as const;
  return execFileSync('bash', ['--norc', '-eo', 'pipefail', '-c', withDpb], detached);
}
