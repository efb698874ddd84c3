import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import fg from 'fast-glob';
import { PROJECT_ROOT } from './dpb.js';
import { TestRepo } from './test-repo.js';

/** The text of each file below a folder, hidden ones too. Links are not followed. */
export function filesBelow(dir: string, patterns = ['**']) {
  const options = { cwd: dir, dot: true, followSymbolicLinks: false, ignore: ['**/__pycache__'] };
  return Object.fromEntries(
    fg
      .sync(patterns, options)
      .sort()
      .map((file) => [file, readFileSync(`${dir}/${file}`, 'utf8')]),
  );
}

/** A copy of the jaffle shop. */
export function exampleRepo() {
  return new TestRepo(
    filesBelow(PROJECT_ROOT, ['{datapatchbay.yaml,dbt_project.yml,profiles.yml}', '{data-products,dbt,macros}/**']),
  );
}

/** A copy of this repository, without what git ignores. */
export function projectFiles() {
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = execFileSync('git', list, { cwd: PROJECT_ROOT, encoding: 'utf8' }).split('\0');
  const present = files.filter((file) => file !== '' && existsSync(PROJECT_ROOT + file));
  return new TestRepo(Object.fromEntries(present.map((file) => [file, readFileSync(PROJECT_ROOT + file)])));
}
