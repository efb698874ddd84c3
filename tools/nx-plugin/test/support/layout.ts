import fs from 'node:fs';
import path from 'node:path';
import type { Dice } from './edits.js';
import { type History, PLATFORM_FILE } from './history.js';
import { NX_JSON, type NxRun, type Workspace } from './workspace.js';

const USUAL = { cache: true, inputs: ['default', '^default'], dependsOn: ['^build'] };
const ENTRY = { 'datapatchbay:task': {} };

/** Those whose name starts with "unsafe" may be refused. The others must give the verdict. */
const SETTINGS: Record<string, Record<string, unknown>> = {
  none: {},
  'defaults and our entry': { targetDefaults: { validate: USUAL, generate: USUAL, ...ENTRY } },
  'everything cached': { targetDefaults: { validate: { cache: true }, 'generate*': { cache: true } } },
  'nothing cached': { targetDefaults: { validate: { cache: false } } },
  'more inputs': { targetDefaults: { validate: { inputs: ['...', '{workspaceRoot}/package.json'] } } },
  'affected by project': { affected: { legacy: true } },
  'unsafe defaults': { targetDefaults: { validate: USUAL, generate: USUAL } },
  'unsafe outputs': { targetDefaults: { generate: { outputs: ['{workspaceRoot}/generated'] } } },
};

/** Random changes to how a platform lies in its Nx workspace, none of which changes what `dpb` says. */
export class Layout {
  folder = '.';
  private setting = 'none';

  constructor(
    private readonly workspace: Workspace,
    private readonly history: History,
    private readonly dice: Dice,
  ) {}

  toString() {
    return `in ${this.folder}, settings: ${this.setting}`;
  }

  /** Whether a run failed by naming a setting that is unsafe. */
  isRefused({ ok, output }: NxRun) {
    return this.setting.startsWith('unsafe') && !ok && output.includes('to targetDefaults in nx.json');
  }

  step() {
    if (this.setting.startsWith('unsafe')) return this.configure();
    return this.dice.pick([this.configure, this.configure, this.move, this.link]).call(this);
  }

  private configure() {
    this.setting = this.dice.pick(Object.keys(SETTINGS));
    this.workspace.write('nx.json', JSON.stringify({ ...NX_JSON, ...SETTINGS[this.setting] }));
    return 'change nx.json';
  }

  private move() {
    const from = this.history.dir;
    this.folder = this.folder === '.' ? 'platform' : '.';
    this.history.dir = this.workspace.path(this.folder);
    fs.mkdirSync(this.history.dir, { recursive: true });
    const isMoved = (name: string) => name === 'teams' || PLATFORM_FILE.test(name) || PLATFORM_FILE.test(`${name}/`);
    for (const name of fs.readdirSync(from).filter(isMoved))
      fs.renameSync(path.join(from, name), path.join(this.history.dir, name));
    return 'move the platform';
  }

  private link() {
    const productsDir = path.join(this.history.dir, 'data-products');
    const name = this.dice.pick(fs.readdirSync(productsDir));
    const [usual, moved] = [path.join(productsDir, name), path.join(this.history.dir, 'teams', name)];
    if (fs.lstatSync(usual).isSymbolicLink()) {
      fs.unlinkSync(usual);
      fs.renameSync(moved, usual);
      return `move ${name} back`;
    }
    fs.rmSync(moved, { recursive: true, force: true });
    fs.mkdirSync(path.dirname(moved), { recursive: true });
    fs.renameSync(usual, moved);
    fs.symlinkSync(`../teams/${name}`, usual);
    return `make ${name} a symlink`;
  }
}
