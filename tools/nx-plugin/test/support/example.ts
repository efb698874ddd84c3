import { readFileSync } from 'node:fs';
import { exampleRepo, PROJECT_ROOT } from '#core/testing';

/** The jaffle shop, with this repository's own `nx.json`. */
export function example() {
  return exampleRepo().write('nx.json', readFileSync(`${PROJECT_ROOT}nx.json`, 'utf8'));
}
