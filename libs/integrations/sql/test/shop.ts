import { expect } from 'vitest';
import { type Plan, type Publication, pythonLiteral, type SqlScript, sqlIdentifier } from '#core';
import { TestRepo } from '#core/testing';
import { publicationOf } from '../../../core/src/compile/plan/publication.js';
import { productConstants } from '../../pipeline/src/product.js';
import { CLEAN, type Execute, type Outcome } from './engines.js';

/** A Python expression on the run-time's `session`, as `session.py` evaluates it. */
export interface Call {
  product: string;
  expression: string;
  runId?: string;
  pauseAt?: string;
}

interface Answer extends Outcome {
  value;
  errorType?: string;
  log: string[];
  statements: string[];
}

/** A database to run a product in. */
export interface Site {
  warehouse: string;
  /** Takes the place of the warehouse's `runtimeAdapter`. */
  adapter?: string;
  /** As the platform's login. */
  run(script: SqlScript): Promise<Outcome>;
  /** Likewise. Where a site has it, the steps are the run-time's, and otherwise the frozen scripts. */
  call?(call: Call): Promise<Answer>;
  /** Where access is a file, installs the one for this product before a step. */
  installAccess?(publication: Publication, stateSchema?: string): Promise<void>;
  /** Where runs are slow, copies what `work` left in an earlier site, in place of doing it again for the same key. */
  reuse?(key: string, work: () => Promise<void>): Promise<void>;
  as(role: string): Execute;
}

const STEPS = {
  access: 'session.apply_access()',
  audit: 'audit_all(session)',
  restore: 'session.restore_ports()',
  publish: 'session.publish()',
};

export const ROLE = 'dp_sa_shop';

export const ORDERS = "SELECT 1 AS id, 'buyer@shop.test'::varchar(40) AS email, 'gift'::text AS note";
export const NEXT_ORDERS = ORDERS.replace('1 AS id', '2 AS id');

export const MASKED = [{ id: 1, email: null, note: 'gift' }];
export const UNMASKED = [{ id: 1, email: 'buyer@shop.test', note: 'gift' }];

export const containing = (...texts: string[]) => texts.map((text) => expect.stringContaining(text));

export function ordersTable(name = 'orders') {
  return {
    name,
    columns: [
      { name: 'id', type: 'integer' },
      { name: 'email', type: 'varchar(40)', pii: true },
      { name: 'note', type: 'text' },
    ],
  };
}

/** The product `sa_shop`. A test edits its files as plain data, and runs its steps. */
export class Shop {
  name = 'shop';
  settings = {};
  rootSettings = {};
  inputTables = [];
  ports: Record<string, { tables: object[]; readers?: string[]; pii_readers?: string[]; freshness?: string }> = {
    sa_shop: { readers: ['analyst'], pii_readers: ['care'], tables: [ordersTable()] },
  };

  constructor(readonly site: Site) {}

  get port() {
    return this.ports.sa_shop;
  }

  get orders() {
    return this.port.tables[0];
  }

  repo() {
    const folder = `sa_${this.name}`;
    const repo = new TestRepo({});
    const write = (file: string, content: object) =>
      repo.write(file, JSON.stringify({ schema_version: 1, ...content }));
    const writePort = (dir: string, port: object, tables) => {
      write(`data-products/${folder}/${dir}/port.yaml`, port);
      for (const table of tables) {
        write(`data-products/${folder}/${dir}/${table.name}.yaml`, {
          build: { entrypoint: 'build.py:build' },
          ...table,
        });
      }
    };
    write('datapatchbay.yaml', { warehouse: this.site.warehouse, orchestrator: 'local', ...this.rootSettings });
    write(`data-products/${folder}/dataproduct.yaml`, {
      name: this.name,
      kind: 'source-aligned',
      owner: 'Shop team',
      inputs: [`${folder}_private`],
      outputs: Object.keys(this.ports),
      ...this.settings,
    });
    repo.write(`data-products/${folder}/build.py`, 'def build():\n    pass\n');
    writePort(`inputs/${folder}_private`, { source: 'till', schedule: '0 * * * *' }, this.inputTables);
    for (const [name, { tables, readers, pii_readers, ...rest }] of Object.entries(this.ports)) {
      writePort(`outputs/${name}`, { access: { readers, pii_readers }, ...rest }, tables);
    }
    return repo;
  }

  private open() {
    const files = this.repo();
    const errors = files.problems().filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw new Error(errors.map(({ message }) => message).join('\n'));
    const repo = files.open();
    return { repo, product: repo.products[0], warehouse: repo.registry.warehouses.get(this.site.warehouse) };
  }

  scripts() {
    const { repo, product, warehouse } = this.open();
    const publication = publicationOf(repo, product);
    return {
      access: warehouse.applyAccess(publication),
      audit: product.tables.flatMap((table) => warehouse.audit(product, table)),
      restore: warehouse.restorePorts(publication),
      publish: warehouse.publish(publication),
    };
  }

  /** What `dpb retire` prints. */
  retiring(): string {
    const { repo, product, warehouse } = this.open();
    return warehouse.retire(product.folder, repo.root.stateSchema.value);
  }

  /** The contract, as a pipeline states it. */
  python(): string {
    const { repo, product, warehouse } = this.open();
    const runtimeAdapter = this.site.adapter ?? warehouse.runtimeAdapter;
    const plan = {
      ...publicationOf(repo, product),
      warehouse: { ...warehouse, runtimeAdapter },
      steps: [],
      stateSchema: repo.root.stateSchema.value,
    };
    const constants = productConstants(plan as Plan);
    return constants.map(({ name, value }) => `${name} = ${pythonLiteral(value)}`).join('\n');
  }

  private async installAccess() {
    if (!this.site.installAccess) return;
    const { repo, product } = this.open();
    await this.site.installAccess(publicationOf(repo, product), repo.root.stateSchema.value);
  }

  async call(expression: string, options: Partial<Call> = {}) {
    await this.installAccess();
    return this.site.call({ product: this.python(), expression, ...options });
  }

  /** The value of a call that is to succeed. */
  async ask(expression: string, options: Partial<Call> = {}) {
    const { errors, value } = await this.call(expression, options);
    expect(errors).toEqual([]);
    return value;
  }

  private steps(): (name: keyof typeof STEPS) => Promise<Outcome> {
    if (!this.site.call) {
      const scripts = this.scripts();
      return (name) => this.site.run(scripts[name]);
    }
    const product = this.python();
    const installed = this.installAccess();
    return async (name) => {
      await installed;
      const { errors, warnings } = await this.site.call({ product, expression: STEPS[name] });
      return { errors, warnings };
    };
  }

  step(name: keyof typeof STEPS) {
    return this.steps()(name);
  }

  /** Replaces a private table the way dbt does, with whatever depends on it. */
  async build(select: string, table = 'orders') {
    const target = sqlIdentifier(`sa_${this.name}_private`, table);
    await this.site.as(`dp_sa_${this.name}`)(
      `DROP TABLE IF EXISTS ${target} CASCADE; CREATE TABLE ${target} AS ${select}`,
    );
  }

  /** A whole run, which stops at the first step that fails. It builds each table from its query. */
  async run(selects: string | Record<string, string> = ORDERS): Promise<Outcome> {
    const step = this.steps();
    const warnings = new Set<string>();
    for (const name of ['access', 'audit', 'publish'] as const) {
      if (name === 'audit') {
        const tables = typeof selects === 'string' ? { orders: selects } : selects;
        for (const [table, select] of Object.entries(tables)) await this.build(select, table);
      }
      const outcome = await step(name);
      for (const warning of outcome.warnings) warnings.add(warning);
      if (outcome.errors.length > 0) return { errors: outcome.errors, warnings: [...warnings] };
    }
    return { ...CLEAN, warnings: [...warnings] };
  }

  /** A first run that succeeds, for a test of what follows it. */
  async firstRun() {
    const work = async () => expect(await this.run()).toEqual(CLEAN);
    await this.installAccess();
    await (this.site.reuse ? this.site.reuse(this.python(), work) : work());
    return this;
  }

  /** The rows that a role gets, or why it gets none. */
  read(role: string, relation = 'sa_shop.orders') {
    return this.site
      .as(role)(`SELECT * FROM ${relation}`)
      .catch(({ message }) => {
        if (/permission denied|Access Denied/.test(message)) return 'denied';
        if (/does not exist/.test(message)) return 'missing';
        throw new Error(message);
      });
  }
}

/** `emptySite` gives a database without schemas. */
export function shopsOn(emptySite: () => Promise<Site>) {
  const newShop = async () => new Shop(await emptySite());
  const published = async (settings = {}) => Object.assign(await newShop(), { settings }).firstRun();
  return { newShop, published };
}
