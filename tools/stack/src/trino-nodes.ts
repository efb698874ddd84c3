import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './postgres.js';
import { installedBy } from './python.js';

const HOST = '127.0.0.1';

const JAVA_OPTIONS = ['-Xmx2G', '-XX:ReservedCodeCacheSize=256M'];
const TRINO_OPTIONS = [
  '-Djdk.attach.allowAttachSelf=true',
  '-Dfile.encoding=UTF-8',
  '-Duser.timezone=UTC',
  '--enable-native-access=ALL-UNNAMED',
  '-Dconfig=etc/config.properties',
];

type Properties = Readonly<Record<string, string | number | boolean>>;

/** How a cluster differs from Trino's defaults. */
export interface Tuning {
  readonly java: readonly string[];
  readonly node: Properties;
  readonly catalog: Properties;
}

export const UNTUNED: Tuning = { java: ['-XX:+UseG1GC'], node: {}, catalog: {} };

/** On tables of a few rows, parallel tasks, statistics and the optimising compiler cost more than they gain. */
export const FOR_SMALL_TABLES: Tuning = {
  java: ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xmn512M'],
  node: {
    'task.concurrency': 1,
    'task.min-writer-count': 1,
    'task.max-writer-count': 1,
    'query.min-hash-partition-count': 1,
    'query.max-hash-partition-count': 1,
    'query.max-writer-task-count': 1,
    'distributed-sort': false,
    'redistribute-writes': false,
    'enable-dynamic-filtering': false,
  },
  catalog: { 'iceberg.table-statistics-enabled': false, 'iceberg.extended-statistics.collect-on-write': false },
};

export interface Nodes {
  /** Where clients connect, with HTTPS. */
  readonly port: number;
  readonly processes: readonly ChildProcess[];
  /** The end of each node's log. */
  logs(): string;
}

async function writeCertificate(java: string, home: string): Promise<void> {
  const keytool = (...args: string[]) =>
    promisify(execFile)(join(java, 'keytool'), [...args, '-keystore', 'keys.p12', '-storepass', 'testing'], {
      cwd: home,
    });
  await keytool('-genkeypair', '-keyalg', 'EC', '-dname', `CN=${HOST}`, '-ext', `SAN=ip:${HOST}`, '-validity', '7');
  await keytool('-exportcert', '-rfc', '-file', 'certificate.pem');
}

function writeNode(dir: string, files: Readonly<Record<string, Properties>>): void {
  mkdirSync(join(dir, 'etc'), { recursive: true });
  for (const [name, properties] of Object.entries(files)) {
    const lines = Object.entries(properties).map(([key, value]) => `${key}=${value}\n`);
    writeFileSync(join(dir, 'etc', `${name}.properties`), lines.join(''));
  }
}

/** Starts a coordinator and a worker on loopback. They follow the files `passwords`, `groups` and `rules.json` in `home`. */
export async function startNodes(home: string, tuning: Tuning): Promise<Nodes> {
  const installed = await installedBy('trino_server.py');
  const java = join(installed, 'java/bin');
  await writeCertificate(java, home);
  const [port, coordinatorPort, workerPort] = await Promise.all([freePort(), freePort(), freePort()]);
  const shared = {
    ...tuning.node,
    'node.environment': 'test',
    'node.bind-ip': HOST,
    'node.internal-address': HOST,
    'plugin.dir': join(installed, 'plugin'),
    'discovery.uri': `http://${HOST}:${coordinatorPort}`,
    'internal-communication.shared-secret': randomBytes(32).toString('hex'),
    'catalog.management': 'dynamic',
    'http-server.log.enabled': false,
  };
  writeNode(join(home, 'worker'), { config: { ...shared, coordinator: false, 'http-server.http.port': workerPort } });
  writeNode(join(home, 'coordinator'), {
    config: {
      ...shared,
      'catalog.store': 'memory',
      'web-ui.enabled': false,
      'http-server.http.port': coordinatorPort,
      'http-server.https.enabled': true,
      'http-server.https.port': port,
      'http-server.https.keystore.path': join(home, 'keys.p12'),
      'http-server.https.keystore.key': 'testing',
      'http-server.authentication.type': 'PASSWORD',
    },
    'password-authenticator': {
      'password-authenticator.name': 'file',
      'file.password-file': join(home, 'passwords'),
      'file.refresh-period': '200ms',
    },
    'group-provider': {
      'group-provider.name': 'file',
      'file.group-file': join(home, 'groups'),
      'file.refresh-period': '200ms',
    },
    'access-control': {
      'access-control.name': 'file',
      'security.config-file': join(home, 'rules.json'),
      'security.refresh-period': '200ms',
    },
  });
  const dirs = ['coordinator', 'worker'].map((name) => join(home, name));
  const command = [
    ...JAVA_OPTIONS,
    ...tuning.java,
    ...TRINO_OPTIONS,
    '-cp',
    join(installed, 'server/lib/*'),
    'io.trino.server.TrinoServer',
  ];
  const processes = dirs.map((cwd) => {
    const log = openSync(join(cwd, 'log'), 'w');
    return spawn(join(java, 'java'), command, { cwd, stdio: ['ignore', log, log] });
  });
  return {
    port,
    processes,
    logs: () => dirs.map((dir) => readFileSync(join(dir, 'log'), 'utf8').slice(-3000)).join('\n'),
  };
}
