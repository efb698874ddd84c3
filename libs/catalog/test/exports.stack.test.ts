import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dpb, exampleRepo, scratchDir } from '#core/testing';
import { pythonEnvironment } from '../../../tools/stack/src/python.js';

async function python(args: string[], options: { cwd?: string; input?: string }) {
  return execFileSync(`${await pythonEnvironment('exports')}/python`, args, { ...options, encoding: 'utf8' });
}

const lines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test("OpenLineage's own client builds the same events", async () => {
  const { stdout } = dpb(exampleRepo().toDisk(), ['export', 'openlineage', '--database', 'shop']);
  const rebuilt = await python([`${import.meta.dirname}/rebuild_events.py`], { input: stdout });
  expect(lines(stdout).length).toBeGreaterThan(20);
  expect(lines(rebuilt)).toMatchObject(lines(stdout));
});

test("a CODEOWNERS reader gives a port's file to its team, below a later catch-all and in a subfolder", async () => {
  const checkout = scratchDir();
  mkdirSync(`${checkout}/.git`);
  const root = exampleRepo()
    .append('data-products/sa_jaffle_orders/dataproduct.yaml', 'contacts: { github: "@example/shop" }\n')
    .write('../.github/CODEOWNERS', '* @example/everyone\n')
    .toDisk(`${checkout}/data platform`);
  expect(dpb(root, ['export', 'codeowners']).status).toBe(0);
  const script = `import sys, codeowners
owners = codeowners.CodeOwners(open(".github/CODEOWNERS").read())
print(*[owners.of(file)[0][1] for file in sys.argv[1:]])`;
  const ports = ['sa_jaffle_orders', 'agg_jaffle_sales'].map(
    (name) => `data platform/data-products/${name}/outputs/${name}/port.yaml`,
  );
  expect(await python(['-c', script, ...ports], { cwd: checkout })).toBe('@example/shop @example/everyone\n');
});
