import { readFileSync } from 'node:fs';
import { PROJECT_ROOT } from './dpb.js';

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
