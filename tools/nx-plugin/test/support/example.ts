import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { PROJECT_ROOT, TestRepo } from '#core/testing';

/** This repository's own files below the given paths, without what git ignores. */
export function projectFiles(...paths: string[]) {
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...paths];
  const files = execFileSync('git', list, { cwd: PROJECT_ROOT, encoding: 'utf8' }).split('\0');
  const present = files.filter((file) => file !== '' && fs.existsSync(PROJECT_ROOT + file));
  return new TestRepo(Object.fromEntries(present.map((file) => [file, fs.readFileSync(PROJECT_ROOT + file)])));
}

/** The jaffle shop. */
export function example() {
  return projectFiles('data-products', 'datapatchbay.yaml', 'dbt', 'dbt_project.yml', 'macros', 'nx.json');
}
