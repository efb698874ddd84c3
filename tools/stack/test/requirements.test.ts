import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fg from 'fast-glob';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../scripts/project.js';

const FOLDER = join(PROJECT_ROOT, 'tools/stack/requirements');

const pins = (file: string) => readFileSync(join(FOLDER, file), 'utf8').match(/^[^#\s]+/gm);

test.each(fg.sync('*.txt', { cwd: FOLDER, ignore: ['excluded.txt'] }).sort())(
  '%s is locked, by versions alone; if not, run tools/stack/src/lock_requirements.py',
  (file) => {
    const locked = pins(`locked/${file}`);
    expect(locked).toEqual(expect.arrayContaining(pins(file)));
    expect(locked.filter((line) => !/^[\w.-]+==[\w.]+$/.test(line))).toEqual([]);
  },
);
