import { pbkdf2Sync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runOnTrino, type TrinoResult } from './trino-client.js';
import { FOR_SMALL_TABLES, startNodes, type Tuning } from './trino-nodes.js';

/** May do anything, whatever a catalog's rules say. */
export const ADMIN = 'admin';
/** The orchestrator's login. */
export const PLATFORM = 'platform';

const PATIENCE_MS = 600_000;
/** Twice the period after which the server reads its files again. */
const REFRESH_MS = 400;

type Rules = Record<string, object[]>;

const ADMIN_RULES: Rules = {
  catalogs: [{ user: ADMIN, allow: 'owner' }, { allow: 'all' }],
  schemas: [{ user: ADMIN, owner: true }],
  tables: [{ user: ADMIN, privileges: ['SELECT', 'INSERT', 'DELETE', 'UPDATE', 'OWNERSHIP', 'GRANT_SELECT'] }],
};

export interface TrinoCatalog {
  readonly name: string;
  /** Logs in as the platform, unless another user is named. */
  url(user?: string): string;
  /** The rows of one statement, run as that user. Rejects with the server's message. */
  query(user: string, sql: string): Promise<unknown[][]>;
  /** Like `query`, with a default schema and the names of the columns. */
  run(user: string, sql: string, schema?: string): Promise<TrinoResult>;
  /** Replaces this catalog's part of the server's rules file, and resolves once it is in force. */
  writeRules(json: string): Promise<void>;
}

export interface Users {
  readonly logins?: readonly string[];
  /** The members of each group, who become logins too. Logins and groups hold for the whole server. */
  readonly groups?: Readonly<Record<string, readonly string[]>>;
}

export interface TrinoServer {
  /** Holds the logs and the data. Other processes share the server if `DPB_TRINO_HOME` names this folder. */
  readonly home: string;
  /** Every login has this one. */
  readonly password: string;
  /** An empty Iceberg catalog, in which nobody but `ADMIN` has a right. */
  createCatalog(users?: Users): Promise<TrinoCatalog>;
  stop(): Promise<void>;
}

function writeUsers(home: string, password: string, { logins = [], groups = {} }: Users): void {
  const salt = randomBytes(16);
  const hash = `1000:${salt.toString('hex')}:${pbkdf2Sync(password, salt, 1000, 20, 'sha1').toString('hex')}`;
  const memberships = Object.entries(groups).flatMap(([group, members]) => members.map((user) => `${group}:${user}\n`));
  appendFileSync(join(home, 'groups'), memberships.join(''));
  const known = readFileSync(join(home, 'passwords'), { encoding: 'utf8', flag: 'a+' }).split('\n');
  const users = new Set([ADMIN, PLATFORM, ...logins, ...Object.values(groups).flat()]);
  const fresh = [...users].filter((user) => !known.some((line) => line.startsWith(`${user}:`)));
  appendFileSync(join(home, 'passwords'), fresh.map((user) => `${user}:${hash}\n`).join(''));
}

function writeRulesFile(home: string): void {
  const parts = readdirSync(join(home, 'rules')).map(
    (file): Rules => JSON.parse(readFileSync(join(home, 'rules', file), 'utf8')),
  );
  const all: Rules = {};
  for (const [section, rules] of [ADMIN_RULES, ...parts].flatMap((part) => Object.entries(part))) {
    all[section] = [...(all[section] ?? []), ...rules];
  }
  const draft = join(home, `rules.${process.pid}`);
  writeFileSync(draft, JSON.stringify(all));
  renameSync(draft, join(home, 'rules.json'));
}

function clientOf(home: string, tuning: Tuning) {
  const { port, password }: { port: number; password: string } = JSON.parse(
    readFileSync(join(home, 'server.json'), 'utf8'),
  );
  const certificateFile = join(home, 'certificate.pem');
  const login = { origin: `https://127.0.0.1:${port}`, certificate: readFileSync(certificateFile, 'utf8'), password };
  const asAdmin = (sql: string) => runOnTrino({ ...login, user: ADMIN }, sql);

  async function createCatalog(users: Users = {}): Promise<TrinoCatalog> {
    const name = `lake_${randomBytes(4).toString('hex')}`;
    writeUsers(home, password, users);
    mkdirSync(join(home, name));
    const properties = Object.entries({
      ...tuning.catalog,
      'iceberg.catalog.type': 'TESTING_FILE_METASTORE',
      'hive.metastore.catalog.dir': 'local:///iceberg',
      'fs.native-local.enabled': true,
      'local.location': join(home, name),
    }).map(([key, value]) => `"${key}" = '${value}'`);
    await asAdmin(`CREATE CATALOG ${name} USING iceberg WITH (${properties.join(', ')})`);
    await sleep(REFRESH_MS);
    const run: TrinoCatalog['run'] = (user, sql, schema) => runOnTrino({ ...login, user, catalog: name, schema }, sql);
    return {
      name,
      url: (user = PLATFORM) =>
        `trino://${encodeURIComponent(user)}:${password}@127.0.0.1:${port}/${name}?verify=${certificateFile}`,
      run,
      query: async (user, sql) => (await run(user, sql)).rows,
      async writeRules(json) {
        writeFileSync(join(home, name, 'rules.json'), json);
        renameSync(join(home, name, 'rules.json'), join(home, 'rules', `${name}.json`));
        writeRulesFile(home);
        await sleep(REFRESH_MS);
      },
    };
  }
  return { asAdmin, server: { home, password, createCatalog } };
}

/** A throw-away cluster of two nodes on free loopback ports, with passwords over HTTPS and file access control. */
export async function startTrino(tuning = FOR_SMALL_TABLES): Promise<TrinoServer> {
  const shared = process.env.DPB_TRINO_HOME;
  if (shared) return { ...clientOf(shared, tuning).server, stop: async () => {} };

  const home = mkdtempSync(join(tmpdir(), 'dpb-trino-'));
  const password = randomBytes(12).toString('hex');
  mkdirSync(join(home, 'rules'));
  writeUsers(home, password, {});
  writeRulesFile(home);
  const { port, processes, logs } = await startNodes(home, tuning);
  const exited = processes.map((node) => once(node, 'exit'));
  const kill = (): void => {
    for (const node of processes) node.kill('SIGKILL');
  };
  process.once('exit', kill);
  writeFileSync(join(home, 'server.json'), JSON.stringify({ port, password }));

  const { asAdmin, server } = clientOf(home, tuning);
  const isReady = async (): Promise<boolean> => {
    const active = await asAdmin("SELECT 1 FROM system.runtime.nodes WHERE state = 'active'").catch(() => undefined);
    return active?.rows.length === processes.length;
  };
  for (const deadline = Date.now() + PATIENCE_MS; !(await isReady()); await sleep(500)) {
    if (Date.now() < deadline && processes.every(({ exitCode }) => exitCode === null)) continue;
    kill();
    throw new Error(`Trino did not start:\n${logs()}`);
  }
  return {
    ...server,
    async stop() {
      process.off('exit', kill);
      kill();
      await Promise.all(exited);
      rmSync(home, { recursive: true, force: true });
    },
  };
}
