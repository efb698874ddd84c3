import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import path from 'node:path';
import { unescape as unescapePath } from 'node:querystring';
import { type Catalog, siteFiles } from '#catalog';
import { DpbError, errorCode, findRoot, leadsOutOf, messageOf, readBytes } from '#core';
import { cacheDirOf, openWorkspace, readStatus, Watcher, type Workspace } from '#workspace';
import { print, tell } from '../../output.js';
import type { CatalogFlags } from './run.js';

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
};
const SOURCES = 'source/';

function linkedFiles({ products, problems, relations }: Catalog): Set<string> {
  const parts = products.flatMap((product) => [product, ...product.ports, ...product.tables]);
  return new Set([...parts, ...problems, ...relations].map(({ file }) => file));
}

/** The catalog of a workspace, kept in memory. */
class LiveSite {
  private texts = new Map<string, string>();
  private linked = new Set<string>();
  private builtFrom = '';
  private readonly pages = new Set<ServerResponse>();

  constructor(
    private readonly workspace: Workspace,
    private readonly flags: CatalogFlags,
  ) {}

  refresh(): void {
    const snapshot = this.workspace.snapshot();
    const status = readStatus(this.flags.status);
    const state = (): string => JSON.stringify([this.workspace.valuesComputed, status]);
    snapshot.problems();
    if (state() === this.builtFrom) return;
    const catalog = snapshot.catalog(status);
    const { sourceUrl = SOURCES } = this.flags;
    const files = siteFiles(catalog, { dir: '.', rootFile: snapshot.repo.root.file, sourceUrl, followsEdits: true });
    const hasChanged = files.some((file) => this.texts.get(file.path) !== file.text);
    this.texts = new Map(files.map((file) => [file.path, file.text]));
    this.linked = linkedFiles(catalog);
    this.builtFrom = state();
    if (hasChanged) for (const page of this.pages) page.write('data: changed\n\n');
  }

  answer({ url = '/', headers }: IncomingMessage, response: ServerResponse): void {
    const send = (status: number, type: string): ServerResponse =>
      response.writeHead(status, {
        'content-type': `${type}; charset=utf-8`,
        'cache-control': 'no-store',
        'x-content-type-options': 'nosniff',
      });
    // Another site's page can reach loopback under a name of its own.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? '')) {
      send(403, 'text/plain').end('Open the address that dpb printed.');
      return;
    }
    const name = unescapePath(url.replace(/^\/|\?.*/g, '')) || 'index.html';
    if (name === 'edits') {
      this.pages.add(response.on('close', () => this.pages.delete(response)));
      send(200, 'text/event-stream').flushHeaders();
      return;
    }
    const content = this.texts.get(name) ?? this.source(name);
    const type = (this.texts.has(name) && TYPES[path.extname(name)]) || 'text/plain';
    send(content === undefined ? 404 : 200, type).end(content ?? 'There is no such file.');
  }

  /** Only what the catalog links to, since a repo may hold secrets, and nothing that a symlink finds outside it. */
  private source(name: string): Buffer | undefined {
    const file = name.slice(SOURCES.length);
    if (!name.startsWith(SOURCES) || !this.linked.has(file)) return undefined;
    const { files } = this.workspace.snapshot().repo;
    return leadsOutOf(files, '.', file) ? undefined : readBytes(files, file);
  }
}

export async function serveCatalog(flags: CatalogFlags): Promise<void> {
  const rootDir = findRoot(process.cwd());
  const workspace = openWorkspace(rootDir, { cacheDir: cacheDirOf(rootDir, flags), resident: true });
  const site = new LiveSite(workspace, flags);
  site.refresh();

  let lastError: string | undefined;
  const telling = (work: () => void): void => {
    try {
      work();
      lastError = undefined;
    } catch (cause) {
      if (messageOf(cause) !== lastError) tell(`dpb: ${messageOf(cause)}`);
      lastError = messageOf(cause);
    }
  };
  const server = createServer((request, response) => {
    telling(() => site.answer(request, response));
    if (!response.headersSent) response.writeHead(500).end();
  });
  await once(server.listen(flags.port, '127.0.0.1'), 'listening').catch((cause: unknown) => {
    const reason = errorCode(cause) === 'EADDRINUSE' ? 'another program has it' : messageOf(cause);
    throw new DpbError(`cannot serve on port ${flags.port}: ${reason}; choose another with --port`);
  });
  new Watcher(workspace, () => telling(() => site.refresh())).start();
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}/`;
  print(flags.json ? JSON.stringify({ ok: true, url }) : `serving the catalog at ${url}; stop with Ctrl-C`);
}
