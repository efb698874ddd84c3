import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../scripts/project.js';
import { pythonEnvironment } from '../src/python.js';
import { awkwardText, MARKS } from './support/awkward.js';
import { orchestrate } from './support/orchestrators.js';
import { succeed } from './support/processes.js';
import { product, scratchRepo } from './support/repos.js';
import { useWarehouses, WAREHOUSES } from './support/warehouses.js';

const createWarehouse = useWarehouses();

/** Never blank, since an empty value counts as absent. */
const text = awkwardText.filter((value) => value.trim() !== '');
const name = text.filter((value) => Buffer.byteLength(value) < 50);
const values = fc.uniqueArray(text, { minLength: 8, maxLength: 8 });

const fields = fc.record(
  {
    ...Object.fromEntries(
      ['owner', 'technicalOwner', 'description', 'portText', 'tableText', 'columnText', 'meta'].map((key) => [
        key,
        text,
      ]),
    ),
    domain: name,
    reader: name,
    piiReader: name,
    values,
    params: fc.dictionary(text, fc.oneof(text, values), { minKeys: 3, noNullPrototype: true }),
  },
  { noNullPrototype: true },
);

const everyMark = MARKS.join('');
const CASES = fc.sample(fields, { seed: 2026, numRuns: 5 }).map((drawn, index) => ({
  ...drawn,
  // Chance alone would leave some marks out of some fields.
  ...(index === 0 && { values: MARKS, params: { [everyMark]: MARKS } }),
  ...(index === 0 &&
    Object.fromEntries(
      ['owner', 'description', 'portText', 'tableText', 'columnText', 'meta'].map((key) => [key, everyMark]),
    )),
  name: `case_${index}`,
  folder: `sa_case_${index}`,
  reader: `${drawn.reader}r${index}`,
  piiReader: `${drawn.piiReader}p${index}`,
}));

const ROLES = {
  productRoles: CASES.map(({ folder }) => `dp_${folder}`),
  readers: CASES.flatMap(({ reader, piiReader }) => [reader, piiReader]),
};

/** Takes its rows from a file, so that a value which changed on its way into the SQL breaks the audit. */
const BUILD = `import json
import os
from pathlib import Path

from sql import build as run

PRODUCT = Path(__file__).parents[1]


def build(**params):
    (PRODUCT / "received.json").write_text(json.dumps(params))
    quoted = [value.replace("'", "''") for value in json.loads((PRODUCT / "rows.json").read_text("utf-8"))]
    rows = " union all ".join(f"""select '{value}'::text as "from", 'secret'::text as "user" """ for value in quoted)
    table = f'{os.environ["DPB_SCHEMA"]}."order"'
    run([f"drop table if exists {table}", f"create table {table} as {rows}"])
`;

function filesOf(each, more = () => ({}), code = {}) {
  const table = {
    description: each.tableText,
    meta: { note: each.meta },
    columns: [
      {
        name: 'from',
        type: 'text',
        description: each.columnText,
        meta: { note: each.meta },
        rules: [{ rule: 'accepted_values', values: each.values }],
      },
      { name: 'user', type: 'text', pii: true },
    ],
    rules: [{ rule: 'primary_key', columns: ['from'] }],
  };
  return product(each.name, {
    owner: each.owner,
    technical_owner: each.technicalOwner,
    description: each.description,
    domain: each.domain,
    port: { description: each.portText, access: { readers: [each.reader], pii_readers: [each.piiReader] } },
    tables: {
      order: { ...table, build: { entrypoint: "src/it's {{ a }} $(b).py:build", params: each.params } },
      ...more(table),
    },
    code: { "src/it's {{ a }} $(b).py": BUILD, 'rows.json': JSON.stringify(each.values), ...code },
  });
}

async function generated(settings, files) {
  const repo = scratchRepo(
    Object.assign({ 'datapatchbay.yaml': { dbt: { profiles_dir: '.' }, ...settings } }, ...files),
  );
  for (const path of ['macros', 'profiles.yml']) cpSync(join(PROJECT_ROOT, path), repo.path(path), { recursive: true });
  repo.write({ 'dbt_project.yml': 'name: shop\nprofile: jaffle_shop\n' });
  await repo.generate();
  const database = await createWarehouse(settings.warehouse, repo, ROLES);
  return { repo, database, orchestrator: await orchestrate(settings.orchestrator, repo, database.url()) };
}

const SHOWN = {
  airflow: (each) => ({
    owner: each.owner,
    description: each.description,
    tags: expect.arrayContaining([each.domain]),
  }),
  dagster: (each) => ({
    owner: each.owner,
    description: each.description,
    assets: { [each.folder]: each.portText, [`${each.folder}_private/order`]: each.tableText },
  }),
};

test.each([
  ['local', 'duckdb'],
  ['local', 'postgres'],
  ['airflow', 'postgres'],
  ['dagster', 'postgres'],
])('awkward text arrives unchanged in Python and SQL, under %s on %s', async (name, warehouse) => {
  const { repo, database, orchestrator } = await generated(
    { orchestrator: name, warehouse },
    CASES.map((each) => filesOf(each)),
  );
  for (const each of CASES) {
    const { ok, log } = await orchestrator.run(each.folder);
    expect(ok, log).toBe(true);
    expect(JSON.parse(repo.read(`data-products/${each.folder}/received.json`))).toEqual(each.params);
    if (name in SHOWN) expect(await orchestrator.describe(each.folder)).toMatchObject(SHOWN[name](each));
    if (warehouse === 'postgres') {
      const seenBy = (role) => database.query(role, `select distinct "user" from ${each.folder}."order"`);
      expect([await seenBy(each.reader), await seenBy(each.piiReader)]).toEqual([
        [{ user: null }],
        [{ user: 'secret' }],
      ]);
    }
  }

  const [{ folder, values: accepted }] = CASES;
  repo.write({ [`data-products/${folder}/rows.json`]: JSON.stringify([...accepted, 'another']) });
  expect(await orchestrator.run(folder), 'the rule can fail').toMatchObject({ ok: false, failed: ['audit_order'] });
});

test.each(WAREHOUSES)('awkward text arrives unchanged in dbt, on %s', async (warehouse) => {
  const files = CASES.map((each) =>
    filesOf(each, (table) => ({ copy: { ...table, build: { executor: 'dbt' } } }), {
      [`models/${each.folder}__copy.sql`]: `select "from", "user" from {{ source('${each.folder}_private', 'order') }}\n`,
    }),
  );
  const { repo, database, orchestrator } = await generated({ orchestrator: 'local', warehouse }, files);
  const { ok, log } = await orchestrator.run(CASES[0].folder);
  expect(ok, log).toBe(true);
  expect(log).toMatch(/PASS accepted_values/);

  const options = { cwd: repo.root, env: { DPB_CONNECTION_WAREHOUSE: database.url() } };
  await succeed(join(await pythonEnvironment('dbt'), 'dbt'), ['parse', '--profiles-dir', '.'], options);
  const manifest = JSON.parse(repo.read('target/manifest.json'));
  for (const each of CASES) {
    expect(manifest.nodes[`model.shop.${each.folder}__copy`]).toMatchObject({
      description: each.tableText,
      config: { meta: { note: each.meta } },
      columns: { from: { description: each.columnText, config: { meta: { note: each.meta } } } },
    });
    expect(manifest.sources[`source.shop.${each.folder}_private.order`].description).toBe(each.tableText);
    expect(manifest.groups[`group.shop.${each.folder}`].owner.name).toBe(each.owner);
  }
});
