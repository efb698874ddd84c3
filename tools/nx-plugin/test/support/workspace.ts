import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { type Files, PROJECT_ROOT, TestRepo } from '#core/testing';

export interface NxRun {
  ok: boolean;
  output: string;
  /** Task ids, sorted. `ran` are those that were no cache hit, failed ones included. */
  ran: string[];
  hits: string[];
  failed: string[];
  /** The lines that report a problem, each once. */
  problems: string[];
}

const PACKAGE_FILES = ['package.json', ...JSON.parse(fs.readFileSync(`${PROJECT_ROOT}package.json`, 'utf8')).files];
export const NX = 'node_modules/nx/dist/bin/nx.js';

export const NX_JSON = {
  plugins: ['datapatchbay/nx'],
  defaultBase: 'main',
  neverConnectToCloud: true,
  analytics: false,
};

const SET_UP: Files = {
  'package.json': '{ "name": "platform", "private": true }\n',
  'nx.json': JSON.stringify(NX_JSON),
  '.gitignore': 'node_modules\n/.nx\ntarget\ngenerated\n*.local.*\n',
};

/** Nothing of the caller's own Nx run, CI system or editor may change how Nx behaves. */
export function cleanEnv() {
  const kept = /^(PATH|HOME|TMPDIR|TEMP|TMP|SYSTEMROOT|DO_NOT_TRACK|NX_NO_CLOUD)$/i;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => kept.test(name)));
}

/** Double quotes keep a word with spaces together. */
function wordsOf(command: string) {
  return [...command.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

/** Each as `reader -> producer`. */
export function edgesOf({ dependencies }: { dependencies: Record<string, { source: string; target: string }[]> }) {
  return Object.values(dependencies)
    .flatMap((edges) => edges.map(({ source, target }) => `${source} -> ${target}`))
    .sort();
}

/** A git repo with real Nx, and a copy of the built package as if installed. */
export class Workspace {
  readonly dir = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'dpb nx ')));
  readonly packageDir = path.join(this.dir, 'node_modules/datapatchbay');
  readonly env: NodeJS.ProcessEnv;

  constructor(
    repo: TestRepo,
    { daemon = false, env = {}, nxModules = `${PROJECT_ROOT}node_modules`, node = process.execPath } = {},
  ) {
    // Without a daemon, a worker for each plugin would add half to every run.
    const mode = { NX_DAEMON: String(daemon), NX_ISOLATE_PLUGINS: String(daemon) };
    const PATH = [path.dirname(node), process.env.PATH].join(path.delimiter);
    this.env = { ...cleanEnv(), PATH, ...mode, NX_CACHE_DIRECTORY: this.path('.nx/cache'), ...env };
    new TestRepo({ ...SET_UP, ...repo.files }).toDisk(this.dir);
    for (const file of PACKAGE_FILES.filter((file) => fs.existsSync(PROJECT_ROOT + file))) {
      const filter = (source: string) => !source.endsWith(path.join('dist', 'types'));
      fs.cpSync(PROJECT_ROOT + file, path.join(this.packageDir, file), { recursive: true, filter });
    }
    fs.symlinkSync(`${PROJECT_ROOT}node_modules`, path.join(this.packageDir, 'node_modules'), 'junction');
    for (const name of ['nx', '@nx']) {
      fs.symlinkSync(path.join(nxModules, name), this.path(`node_modules/${name}`), 'junction');
    }
    this.git('init', '--quiet', '--initial-branch=main');
    this.commit();
  }

  path(file: string) {
    return path.join(this.dir, file);
  }

  read(file: string) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  write(file: string, content: string | Buffer) {
    new TestRepo({ [file]: content }).toDisk(this.dir);
  }

  append(file: string, text: string) {
    fs.appendFileSync(this.path(file), text);
  }

  replace(file: string, from: string, to: string) {
    this.write(file, new TestRepo({ [file]: this.read(file) }).replace(file, from, to).read(file));
  }

  remove(fileOrFolder: string) {
    fs.rmSync(this.path(fileOrFolder), { recursive: true });
  }

  git(...args: string[]) {
    const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false', 'core.autocrlf=false'];
    const configured = settings.flatMap((setting) => ['-c', setting]);
    return execFileSync('git', [...configured, ...args], { cwd: this.dir, env: this.env, encoding: 'utf8' });
  }

  commit() {
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', 'Change the platform');
  }

  /** Undoes every change that git sees. */
  revert() {
    this.git('reset', '--quiet', '--hard');
    this.git('clean', '--quiet', '--force', '-d');
  }

  node(script: string, args: string[], env: NodeJS.ProcessEnv = {}, folder = '.') {
    const child = spawn('node', [script, ...args], {
      cwd: this.path(folder),
      env: { ...this.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const printed = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        printed[stream] += text;
      });
    }
    return new Promise<{ ok: boolean; stdout: string; output: string; problems: string[] }>((resolve, reject) => {
      child.on('error', reject).on('close', (status) => {
        const output = stripVTControlCharacters(`${printed.stdout}\n${printed.stderr}`);
        const problems = [...new Set(output.match(/^\S.*:\d+: .* \[[a-z-]+\]$/gm))].sort();
        resolve({ ok: status === 0, stdout: printed.stdout, output, problems });
      });
    });
  }

  dpb(command: string, folder = '.') {
    return this.node(path.join(this.packageDir, 'dist/dpb.js'), command.split(' '), {}, folder);
  }

  async nx(command: string, env?: NodeJS.ProcessEnv): Promise<NxRun> {
    const record = this.path('.nx/cache/run.json');
    fs.rmSync(record, { force: true });
    const result = await this.node(NX, wordsOf(command), env);
    const tasks: { taskId: string; cacheStatus: string; status: number }[] = fs.existsSync(record)
      ? JSON.parse(fs.readFileSync(record, 'utf8')).tasks
      : [];
    const ids = (wanted: (task: (typeof tasks)[number]) => boolean) =>
      tasks
        .filter(wanted)
        .map(({ taskId }) => taskId)
        .sort();
    return {
      ...result,
      ran: ids(({ cacheStatus }) => cacheStatus === 'cache-miss'),
      hits: ids(({ cacheStatus }) => cacheStatus !== 'cache-miss'),
      failed: ids(({ status }) => status !== 0),
    };
  }

  async graph() {
    const { ok, stdout, output } = await this.node(NX, ['graph', '--print']);
    if (!ok) throw new Error(output);
    const { graph } = JSON.parse(stdout);
    return { nodes: graph.nodes, edges: edgesOf(graph) };
  }

  async dispose() {
    if (this.env.NX_DAEMON === 'true') await this.node(NX, ['daemon', '--stop']);
    fs.rmSync(this.dir, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** A workspace that is deleted when the test ends. */
export function workspaceOf(...args: ConstructorParameters<typeof Workspace>) {
  const workspace = new Workspace(...args);
  onTestFinished(() => workspace.dispose());
  return workspace;
}
