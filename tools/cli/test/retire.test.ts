import { expect, test } from 'vitest';
import { dpb, LIBRARY, libraryRepo, TestRepo } from '#core/testing';

test('prints SQL for the warehouse of the repo, from a folder name or a path', () => {
  const dir = libraryRepo().append(LIBRARY.root, 'warehouse: duckdb\n').toDisk();
  const plain = dpb(dir, ['retire', "sa_o'ld"]);
  expect(plain).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining("'sa_o''ld'") });
  expect(JSON.parse(dpb(dir, ['retire', "data-products/sa_o'ld/", '--json']).stdout)).toEqual({
    ok: true,
    product: "sa_o'ld",
    warehouse: 'duckdb',
    sql: plain.stdout.trimEnd(),
    warnings: [],
  });
});

test('warns where the product still exists, and is not held up by its problems', () => {
  const dir = libraryRepo().append(LIBRARY.loansProduct, 'nonsense: [').toDisk();
  const { status, stdout, stderr } = dpb(dir, ['retire', 'sa_loans']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('COMMIT;')]);
  expect(stderr).toContain('warning: data-products/sa_loans still exists');
});

test.each([
  ['schema_version: 1\n', '..', 'names no folder'],
  ['schema_version: 1\n', '', 'names no folder'],
  ['schema_version: 1\nwarehouse: duckbd\n', 'sa_old', "did you mean 'duckdb'"],
  ['schema_version: 1\nwarehouse: [\n', 'sa_old', 'datapatchbay.yaml:'],
  ['schema_version: 1\nwharehouse: duckdb\n', 'sa_old', 'datapatchbay.yaml:2'],
])('prints no SQL for the root file %j and the folder %j', (root, folder, message) => {
  const result = dpb(new TestRepo({ 'datapatchbay.yaml': root }).toDisk(), ['retire', folder]);
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test("--env gives the SQL of that environment's warehouse and state schema", () => {
  const settings = 'warehouse: duckdb\nenvironments:\n  prod: { warehouse: postgres, state_schema: prod_state }\n';
  const dir = libraryRepo().append(LIBRARY.root, settings).toDisk();
  expect(JSON.parse(dpb(dir, ['retire', 'sa_old', '--env', 'prod', '--json']).stdout)).toMatchObject({
    warehouse: 'postgres',
    sql: expect.stringContaining('prod_state'),
  });
  expect(dpb(dir, ['retire', 'sa_old', '--env', 'prdo'])).toMatchObject({ status: 2, stdout: '' });
});
