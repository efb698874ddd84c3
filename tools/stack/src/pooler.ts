import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { freePort, type PostgresDatabase } from './postgres.js';

export interface Pooler {
  url(role?: string): string;
  stop(): Promise<void>;
}

/** A PgBouncer on a free loopback port, in front of the database, that lets these roles in. */
export async function startPooler(
  database: PostgresDatabase,
  mode: 'session' | 'transaction',
  roles: readonly string[],
): Promise<Pooler> {
  const { hostname, port: serverPort, password } = new URL(database.url());
  const [home, port] = [mkdtempSync(join(tmpdir(), 'dpb-pooler-')), await freePort()];
  chmodSync(home, 0o755);
  writeFileSync(join(home, 'users'), roles.map((role) => `"${role}" "${password}"\n`).join(''));
  const settings = [
    ...['[databases]', `* = host=${hostname} port=${serverPort}`, '[pgbouncer]', `pool_mode = ${mode}`],
    ...[`listen_addr = ${hostname}`, `listen_port = ${port}`, 'unix_socket_dir ='],
    ...['auth_type = scram-sha-256', 'auth_file = users'],
    // PgBouncer refuses to run as root.
    ...(process.getuid?.() === 0 ? ['user = nobody'] : []),
  ];
  writeFileSync(join(home, 'pooler.ini'), settings.join('\n'));
  const env = { PATH: [process.env.PATH, '/usr/sbin'].join(delimiter) };
  const pooler = spawn('pgbouncer', ['pooler.ini'], { cwd: home, env, stdio: ['ignore', 'ignore', 'pipe'] });
  await new Promise<void>((resolve, reject) => {
    let log = '';
    pooler.stderr.on('data', (chunk: Buffer) => {
      log = log.slice(-4000) + chunk.toString();
      if (log.includes('process up')) resolve();
    });
    pooler.on('error', () => reject(new Error("No PgBouncer is installed. On Debian: 'apt-get install pgbouncer'.")));
    pooler.on('exit', () => reject(new Error(`PgBouncer did not start:\n${log}`)));
  });
  return {
    url: (role) => database.url(role).replace(`:${serverPort}/`, `:${port}/`),
    async stop() {
      pooler.kill('SIGKILL');
      await once(pooler, 'exit');
      rmSync(home, { recursive: true, force: true });
    },
  };
}
