import { randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { validateData } from '#data-validation';
import { writeParquet } from './parquet-files.js';
import { gist, local, object, odcs, onDisk, zip } from './support.js';

const SIZE = 200_000_000;
const BUDGET = 256 * 1024;

/** The kernel's count for the whole process, so no way of reading can slip past it. */
const bytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync('/proc/self/io', 'utf8'))?.[1]);
const rows = () => `id,hash\n${randomBytes(2_000_000).toString('hex').replace(/.{32}/g, '1,$&\n')}`;

const WRITERS = {
  'a.csv': (file: string) => {
    writeFileSync(file, 'id,hash\n');
    const block = '1,0123456789abcdef0123456789abcdef\n'.repeat(300_000);
    while (statSync(file).size < SIZE) appendFileSync(file, block);
  },
  'a.parquet': async (file: string) => {
    await writeParquet(file, "range as id, range || repeat('x', 200) as hash from range(1000000)");
    expect(statSync(file).size).toBeGreaterThan(SIZE);
  },
  'a.csv.gz': (file: string) => writeFileSync(file, gzipSync(rows(), { level: 1 })),
  'a.zip': (file: string) => writeFileSync(file, zip({ 'a.csv': rows() })),
};

test.runIf(process.platform === 'linux').each(Object.keys(WRITERS))(
  'under 256 KiB of a large %s is read',
  async (name) => {
    const dir = onDisk({ 'contract.yaml': odcs([object('a', ['id:integer!', 'hash:string!'])], [local(name)]) });
    await WRITERS[name](join(dir, name));
    // The first run loads the readers' code, which would count too.
    await validateData(dir);
    const before = bytesRead();
    const report = await validateData(dir);
    const read = bytesRead() - before;
    expect(gist(report)).toBe('passed');
    expect(read).toBeGreaterThan(1000);
    expect(read).toBeLessThan(BUDGET);
  },
);
