import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { TestRepo } from '#core/testing';
import { digestOf } from '../src/hashing/digests.js';
import { addProduct, filesOf, MANIFEST, manifestOf, platform, tableFile } from './support/platform.js';

const [loans, usage, board] = ['sa_loans', 'agg_usage', 'ca_board'].map(filesOf);
const SUBJECTS = ['products', 'dbt', 'generate'] as const;

const write = (file: string, text: string) => (dir: string) => new TestRepo({ [file]: text }).toDisk(dir);
const link = (file: string, to: string) => (dir: string) => {
  fs.renameSync(path.join(dir, file), path.join(dir, to));
  fs.symlinkSync(path.join(dir, to), path.join(dir, file));
};
const edited = () => platform().append(usage.model, 'where id > 0\n');

test.for([
  ['an edit that Nx sees', write(loans.code, 'def build():\n    return\n'), []],
  ['a parse that changed nothing', write(MANIFEST, manifestOf(platform())), []],
  ['an ignored file that no rule reads', write(`${loans.dir}/notes.local.txt`, ''), []],
  ['a deleted output folder', (dir) => fs.rmSync(path.join(dir, 'generated'), { recursive: true }), []],
  ['a file of the user beside the pipelines', write('generated/mine.py', ''), []],
  ['a changed manifest', write(MANIFEST, manifestOf(edited())), ['dbt']],
  ['an ignored macro', write('macros/mine.local.sql', ''), ['dbt']],
  ['an ignored table', write(loans.table.replace('facts.', 'a.local.'), tableFile('a')), ['products', 'generate']],
  ['a port behind a symlink', link(path.dirname(loans.port), 'elsewhere'), ['products', 'generate']],
  ['an error that stops generate', write(board.table, 'a: ['), ['generate']],
  ["a hand-written file at a pipeline's path", write(loans.pipeline, ''), ['generate']],
  ['a hand-written file in the run-time', write('generated/_dpb/load.py', ''), ['generate']],
  ["a symlink at a pipeline's path", link(loans.pipeline, 'elsewhere.py'), ['generate']],
  ['an output folder behind a symlink', link('generated', 'elsewhere'), ['generate']],
  [
    "a file of another release's run-time",
    (dir) => fs.cpSync(path.join(dir, 'generated/_dpb/load.py'), path.join(dir, 'generated/_dpb/old.py')),
    ['generate'],
  ],
] as const)('%s changes the right digests', ([, change, expected]) => {
  const dir = platform().write('.gitignore', '*.local.*\n/target\n').generate().toDisk();
  const before = SUBJECTS.map((subject) => digestOf(subject, dir, '.'));
  change(dir);
  expect(SUBJECTS.filter((subject, index) => digestOf(subject, dir, '.') !== before[index])).toEqual(expected);
});

test('clones at different paths have the same digests', () => {
  const [one, other] = [1, 2].map(() => addProduct(platform(), 'sa_hidden').write('.nxignore', 'sa_hidden').toDisk());
  for (const subject of SUBJECTS) expect(digestOf(subject, one, '.')).toBe(digestOf(subject, other, '.'));
});
