import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchDir } from '#core/testing';
import { DPB } from '../../../scripts/project.js';
import { succeed } from './processes.js';

/** A repo on disk that lasts as long as the test. Anything but a string is written as JSON, which is YAML. */
export function scratchRepo(files = {}) {
  const root = scratchDir();
  const repo = {
    root,
    path: (file) => join(root, file),
    read: (file) => readFileSync(join(root, file), 'utf8'),
    write(more) {
      for (const [file, content] of Object.entries(more)) {
        mkdirSync(dirname(repo.path(file)), { recursive: true });
        writeFileSync(repo.path(file), typeof content === 'string' ? content : yaml({ schema_version: 1, ...content }));
      }
    },
    generate: (...options) => succeed(process.execPath, [DPB, 'generate', ...options], { cwd: root }),
  };
  repo.write(files);
  return repo;
}

function yaml(value) {
  return JSON.stringify(value, null, 2).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Build code whose `build` runs the statements that it is given, as the product. */
const RUNS_SQL = `import os


def build(sql, fail=False):
    url = os.environ["DPB_CONNECTION_" + os.environ["DPB_CONNECTION"].upper()]
    if url.startswith("duckdb:"):
        import duckdb

        cursor = duckdb.connect(url.removeprefix("duckdb:"))
    else:
        import psycopg2

        connection = psycopg2.connect(url)
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(f'set role "{os.environ["DPB_ROLE"]}"')
    for statement in sql:
        cursor.execute(statement)
    if fail:
        raise RuntimeError("the build broke")
`;

/** The files of the product sa_<name>, with one output port. A table has one column, `id`, unless it says otherwise. */
export function product(name, { tables = {}, port = {}, reads = [], schedules = [], code = {}, ...keys }) {
  const dir = `data-products/sa_${name}`;
  const sources = schedules.map((_, index) => `sa_${name}_source_${index}`);
  return Object.fromEntries([
    [
      `${dir}/dataproduct.yaml`,
      {
        name,
        kind: 'source-aligned',
        owner: 'Shop team',
        inputs: [...reads, ...sources],
        outputs: [`sa_${name}`],
        ...keys,
      },
    ],
    ...(keys.outputs ? [] : [[`${dir}/outputs/sa_${name}/port.yaml`, port]]),
    ...reads.map((from) => [`${dir}/inputs/${from}/port.yaml`, { from }]),
    ...sources.map((source, index) => [
      `${dir}/inputs/${source}/port.yaml`,
      { source: 'tills', schedule: schedules[index] },
    ]),
    ...Object.entries(tables).map(([table, rest]) => [
      `${dir}/outputs/sa_${name}/${table}.yaml`,
      { name: table, columns: [{ name: 'id', type: 'integer', rules: ['not_null'] }], ...rest },
    ]),
    ...Object.entries({ 'src/sql.py': RUNS_SQL, ...code }).map(([file, text]) => [`${dir}/${file}`, text]),
  ]);
}

/** A table that is dropped and built again from a query. */
export function builtFrom(schema, table, select, { fail, ...build } = {}) {
  const sql = [`drop table if exists ${schema}.${table} cascade`, `create table ${schema}.${table} as ${select}`];
  return { build: { entrypoint: 'src/sql.py:build', params: { sql, fail }, ...build } };
}
