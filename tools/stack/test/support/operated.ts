import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { dpb, scratchDir } from '#core/testing';
import { pythonEnvironment } from '../../src/python.js';

/** Builds each table from `src/<table>.sql`, with the helper that `dpb new` writes. */
const BUILD = `import os
from pathlib import Path
from warehouse import port, replace_table

def build(table):
    print("building", table)
    select = Path(__file__).with_name(f"{table}.sql").read_text()
    replace_table(table, select.format(shop=port("sa_shop"), **os.environ))
`;
const HELPER = new URL('../../../../libs/authoring/src/product/warehouse.py', import.meta.url);

export const CUSTOMERS = {
  columns: [
    { name: 'id', type: 'integer', rules: ['unique'] },
    { name: 'email', type: 'text', pii: true },
  ],
  select: "select 1 as id, cast('a@example.com' as text) as email",
};
export const TOTAL = [{ name: 'total', type: 'integer' }];

/** A repo that `dpb init` made, on disk. Its Python has dbt and the drivers, but no orchestrator. */
export class OperatedRepo {
  readonly dir = scratchDir();
  readonly env: Record<string, string> = { DPB_ARTIFACTS_DIR: scratchDir() };

  constructor(warehouse: string, url = 'duckdb:warehouse.duckdb') {
    this.dpb('init', '--dbt', '--warehouse', warehouse, '--orchestrator', 'local');
    this.env.DPB_CONNECTION_WAREHOUSE = url;
  }

  read(file: string) {
    return readFileSync(join(this.dir, file), 'utf8');
  }

  /** Anything but text is written as JSON, which is YAML too. */
  write(file: string, content: unknown) {
    mkdirSync(dirname(join(this.dir, file)), { recursive: true });
    writeFileSync(join(this.dir, file), typeof content === 'string' ? content : JSON.stringify(content));
    return this;
  }

  append(file: string, text: string) {
    return this.write(file, this.read(file) + text);
  }

  /** A table has `model` for dbt or `select` for Python; its other keys go into its file. */
  product(folder: string, tables, { reads = [] as string[], port = {}, settings = {} } = {}) {
    const [dir, [prefix, name]] = [`data-products/${folder}`, folder.split('_')];
    const kind = prefix === 'sa' ? 'source-aligned' : 'aggregate';
    const file = (path: string, keys) => this.write(`${dir}/${path}.yaml`, { schema_version: 1, ...keys });
    file('dataproduct', { name, kind, owner: `${name} team`, inputs: reads, outputs: [folder], ...settings });
    for (const from of reads) file(`inputs/${from}/port`, { from });
    file(`outputs/${folder}/port`, { access: { readers: ['analysts'] }, ...port });
    for (const [table, { model, select, build, ...keys }] of Object.entries<Record<string, object>>(tables)) {
      const builder = model ? { executor: 'dbt' } : { entrypoint: 'src/build.py:build', params: { table } };
      file(`outputs/${folder}/${table}`, { name: table, ...keys, build: { ...builder, ...build } });
      if (model) this.write(`${dir}/models/${folder}__${table}.sql`, model);
      else {
        this.write(`${dir}/src/build.py`, BUILD).write(`${dir}/src/${table}.sql`, select);
        this.write(`${dir}/src/warehouse.py`, readFileSync(HELPER, 'utf8'));
      }
    }
    return this;
  }

  /** `sa_shop`, whose customers the analysts and `agg_sales` read. Only `agg_sales` sees their addresses. */
  shop(customers = {}, { port = {}, settings = {} } = {}) {
    const access = { readers: ['analysts'], pii_readers: [{ product: 'agg_sales' }] };
    return this.product(
      'sa_shop',
      { customers: { ...CUSTOMERS, ...customers } },
      { port: { access, ...port }, settings },
    );
  }

  sales(sales, settings = {}) {
    return this.product('agg_sales', { sales: { columns: TOTAL, ...sales } }, { reads: ['sa_shop'], settings });
  }

  dpb(...args: string[]) {
    const { status, stdout, stderr } = dpb(this.dir, args);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  generate() {
    this.dpb('generate');
    return this;
  }

  async start(program: string, args: string[], env = {}) {
    const options = { cwd: this.dir, env: { ...process.env, ...this.env, ...env } };
    const file = join(await pythonEnvironment('dbt'), program);
    return new Promise<{ status: unknown; stdout: string; output: string }>((resolve) =>
      execFile(file, args, options, (error, stdout, stderr) =>
        resolve({ status: error ? error.code : 0, stdout, output: stdout + stderr }),
      ),
    );
  }

  /** The operator's command, which must exit with `status`. */
  async operate(status: number, words: string | string[], env = {}) {
    const args = typeof words === 'string' ? words.split(' ') : words;
    const result = await this.start('python', ['generated/_dpb', ...args], env);
    expect(result.status, result.output).toBe(status);
    return { ...result, json: args.includes('--json') ? JSON.parse(result.stdout) : undefined };
  }

  /** The rows of a query on the DuckDB file, as `psql -At` prints them. */
  async duckdb(sql: string) {
    const code = `import duckdb, sys
for row in duckdb.connect("warehouse.duckdb").execute(sys.argv[1]).fetchall(): print(*row, sep="|")`;
    const { status, output } = await this.start('python', ['-c', code, sql]);
    expect(status, output).toBe(0);
    return output.trim();
  }
}
