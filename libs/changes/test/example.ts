import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { LIBRARY, PROJECT_ROOT } from '#core/testing';
import { copyExample } from '../../../tools/stack/src/example.js';
import { GitRepo } from './git-repo.js';
import { library, withoutState } from './library.js';

export const docs = () => readFileSync(path.join(PROJECT_ROOT, 'docs/changes.md'), 'utf8');

export function committedExample() {
  const repo = new GitRepo();
  copyExample(repo.dir, {});
  return repo.commit();
}

export function exampleWithoutCustomerId() {
  const repo = committedExample();
  const file = path.join(repo.dir, 'data-products/sa_jaffle_orders/outputs/sa_jaffle_orders/orders.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/ {2}- name: customer_id\n(?: {4}.*\n)+/, ''));
  return repo;
}

/** Role names that mean something to Markdown, HTML, Mermaid or a code host. */
export const AWKWARD = [
  '<b>bold</b> <img src=x>',
  '"] --> n9["quoted',
  '`code` ``` **stars** _lean_ __dunder__',
  '[link](page) www.example.com a_www.example.com',
  '@team #12 :smile: &amp; #quot; a|b ~~gone~~',
  '$$x^2$$ fa:fa-car %%{init: {}}%% \\n',
  '- Größe 日本語 🦆',
  '1. end',
];

/** A column is dropped from a port that has these roles, and whose reader has an owner of several lines. */
export function awkwardDiff() {
  const roles = AWKWARD.map((role) => `    - ${JSON.stringify(role)}\n`).join('');
  const awkward = () =>
    library()
      .replace(LIBRARY.usageProduct, 'Planning team', '"R&D\\n# <i>team</i>\\n```"')
      .append(LIBRARY.loansPort, roles);
  return new GitRepo().commit(awkward()).save(withoutState(awkward())).diff();
}
