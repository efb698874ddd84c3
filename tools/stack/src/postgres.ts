import { type ChildProcess, execFile, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);

// Not the core's, which only a bundler can load, because the benchmark starts servers too.
const sqlIdentifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

const HOST = '127.0.0.1';
const DEBIAN_HOME = '/usr/lib/postgresql';
/** The release that conda-forge supplies. Set the variable to try another. */
const NEWEST = process.env.DPB_NEWEST_POSTGRES || '18';

/** The superuser. */
export const ADMIN = 'postgres';
/** The orchestrator's login. It is no superuser, and cannot create roles. */
export const PLATFORM = 'platform';

export interface PostgresDatabase {
  /** Logs in as the platform, unless another role is named. */
  url(role?: string): string;
  /** The rows of a query, run in a session of that role. Rejects with the server's message. */
  query<Row = Record<string, unknown>>(role: string, sql: string): Promise<Row[]>;
  /** Runs statements with `psql`, and gives what it prints. */
  execute(role: string, sql: string): Promise<string>;
}

export interface Roles {
  /** The platform's login becomes a member of each. */
  readonly productRoles?: readonly string[];
  readonly readers?: readonly string[];
}

export interface PostgresServer {
  /** Every role has this one. */
  readonly password: string;
  /** An empty database in which the platform may create schemas. Roles that the server lacks are made, as logins. */
  createDatabase(roles?: Roles): Promise<PostgresDatabase>;
  stop(): Promise<void>;
}

function programFolder(): string {
  const versions = existsSync(DEBIAN_HOME) ? readdirSync(DEBIAN_HOME).sort((a, b) => Number(b) - Number(a)) : [];
  const candidates = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(DEBIAN_HOME, version, 'bin')),
  ];
  const found = candidates.find((folder) =>
    ['initdb', 'postgres', 'psql'].every((name) => existsSync(join(folder, name))),
  );
  if (found === undefined) throw new Error("No Postgres server is installed. On Debian: 'apt-get install postgresql'.");
  return found;
}

/** Whether `startPostgres('newest')` can work here. */
export const canInstallNewest = (): boolean => spawnSync('micromamba', ['--version']).status === 0;

/** In the temporary folder, because the server's account may have no right to enter the project's. */
async function installNewest(): Promise<string> {
  const prefix = join(tmpdir(), `dpb-postgres-${NEWEST}`);
  const finished = join(prefix, 'installed');
  if (!existsSync(finished)) {
    rmSync(prefix, { recursive: true, force: true });
    await run('micromamba', ['create', '-qy', '-p', prefix, '-c', 'conda-forge', `postgresql=${NEWEST}`]);
    writeFileSync(finished, '');
  }
  return join(prefix, 'bin');
}

/** Postgres refuses to run as root. */
async function serverAccount(): Promise<{ uid: number; gid: number } | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  const id = async (flag: string): Promise<number> => Number((await run('id', [flag, 'nobody'])).stdout);
  return { uid: await id('-u'), gid: await id('-g') };
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

function untilReady(server: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let log = '';
    server.stderr?.on('data', (chunk: Buffer) => {
      log = log.slice(-4000) + chunk.toString();
      if (log.includes('ready to accept connections')) resolve();
    });
    server.on('error', reject).on('exit', () => reject(new Error(`Postgres did not start:\n${log}`)));
  });
}

function database(psql: string, urlOf: (role: string) => string): PostgresDatabase {
  const execute = async (role: string, sql: string): Promise<string> => {
    const running = run(psql, ['-XqAt', '-v', 'ON_ERROR_STOP=1', urlOf(role)], {
      env: { PGCLIENTENCODING: 'UTF8' },
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    // A refused login closes the pipe early, and the exit code tells of it.
    running.child.stdin?.on('error', () => {}).end(sql);
    return (await running).stdout.trim();
  };
  return {
    url: (role = PLATFORM) => urlOf(role),
    execute,
    query: async (role, sql) => JSON.parse(await execute(role, `SELECT coalesce(json_agg(q), '[]') FROM (${sql}) q`)),
  };
}

/** A throw-away server on a free loopback port. */
export async function startPostgres(release: 'installed' | 'newest' = 'installed'): Promise<PostgresServer> {
  const bin = release === 'newest' ? await installNewest() : programFolder();
  const account = await serverAccount();
  const home = mkdtempSync(join(tmpdir(), 'dpb-postgres-'));
  const password = randomBytes(12).toString('hex');
  writeFileSync(join(home, 'password'), password);
  if (account) for (const path of [home, join(home, 'password')]) chownSync(path, account.uid, account.gid);

  const asServer = { ...account, cwd: home, env: { LC_ALL: 'C' } };
  const setUp = ['-D', 'data', '-U', ADMIN, '--pwfile=password', '--auth=scram-sha-256', '-E', 'UTF8', '--no-sync'];
  await run(join(bin, 'initdb'), setUp, asServer);
  const port = await freePort();
  const options = ['-D', 'data', '-h', HOST, '-p', String(port), '-k', '', '-F'];
  const server = spawn(join(bin, 'postgres'), options, { ...asServer, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = new Promise((resolve) => server.on('exit', resolve));
  const kill = (): boolean => server.kill('SIGQUIT');
  process.once('exit', kill);
  await untilReady(server);

  const open = (name: string): PostgresDatabase =>
    database(
      join(bin, 'psql'),
      (role) => `postgresql://${encodeURIComponent(role)}:${password}@${HOST}:${port}/${name}`,
    );
  const maintenance = open('postgres');
  let databases = 0;
  return {
    password,
    async createDatabase({ productRoles = [], readers = [] } = {}) {
      const name = `warehouse_${++databases}`;
      const existing = await maintenance.query<{ rolname: string }>(ADMIN, 'SELECT rolname FROM pg_roles');
      const missing = [...new Set([PLATFORM, ...productRoles, ...readers])].filter(
        (role) => !existing.some(({ rolname }) => rolname === role),
      );
      const statements = [
        ...missing.map((role) => `CREATE ROLE ${sqlIdentifier(role)} LOGIN PASSWORD '${password}'`),
        ...productRoles.map((role) => `GRANT ${sqlIdentifier(role)} TO ${PLATFORM}`),
        `CREATE DATABASE ${name}`,
        `GRANT CREATE ON DATABASE ${name} TO ${PLATFORM}`,
      ];
      await maintenance.execute(ADMIN, statements.join(';\n'));
      return open(name);
    },
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
}
