import { isUtf8 } from 'node:buffer';
import { resolve } from 'node:path';
import {
  asGenerated,
  committedChanges,
  DpbError,
  type FileChanges,
  type FileTree,
  formatProblem,
  type GeneratedFile,
  isError,
  overlay,
  type Problem,
  type Repo,
  readBytes,
  validateRepo,
} from '#core';
import { openRepo } from '#integrations';
import { readText } from './text-file.js';
import { withoutFiles } from './without-files.js';

/** What a command would do. Nothing has been written yet. */
export interface Proposal {
  readonly changes: FileChanges;
  readonly created: readonly string[];
  readonly updated: readonly string[];
  /** What the user should know or do. */
  readonly notes: readonly string[];
  /** A folder above the repo in which it also writes. */
  readonly alsoInside?: string | undefined;
}

const BYTE_ORDER_MARK = '\uFEFF';

/** Changes to a repo, collected in memory so that they can be checked before any is written. */
export class Draft {
  private readonly written = new Map<string, GeneratedFile>();
  private readonly removed = new Set<string>();
  private readonly orphans = new Set<string>();
  private readonly notes = new Set<string>();
  private opened: Repo | undefined;
  private alsoInside: string | undefined;

  constructor(
    private readonly rootDir: string,
    private readonly base: FileTree,
  ) {}

  /** The files with the changes so far. */
  get files(): FileTree {
    return overlay(
      withoutFiles(this.base, new Set([...this.removed, ...this.orphans])),
      new Map([...this.written].map(([path, { text }]) => [path, text])),
    );
  }

  /** The repo with the changes so far. It refuses one whose root file cannot be used. */
  open(): Repo {
    this.opened ??= openRepo(this.rootDir, this.files);
    const repo = this.opened;
    if (repo.usable) return repo;
    throw new DpbError([`put ${repo.root.file} right first:`, ...repo.rootProblems.map(formatProblem)].join('\n'));
  }

  /** The same repo with some more files, which will not be written. */
  openWith(texts: ReadonlyMap<string, string>): Repo {
    return openRepo(this.rootDir, overlay(this.files, texts));
  }

  has(path: string): boolean {
    return this.written.has(path) || (!this.removed.has(path) && this.base.resolve(path) !== undefined);
  }

  create(path: string, text: string): void {
    if (this.has(path)) throw new DpbError(`${path} already exists, so nothing was written`);
    this.put({ path, text, handWritten: true });
  }

  createIfAbsent(path: string, text: string): void {
    if (!this.has(path)) this.create(path, text);
  }

  /** `change` gets the text without its byte-order mark, which is put back. A missing file starts as `initial`. */
  edit(path: string, change: (text: string) => string, initial = ''): void {
    const { files } = this;
    const [bytes, before] = [readBytes(files, path), readText(files, path)];
    const after = change(before ?? initial);
    if (after === before) return;
    if (bytes && !isUtf8(bytes)) this.note(`${path} was UTF-16, and is now UTF-8`);
    const mark = bytes?.toString('utf8', 0, 3) === BYTE_ORDER_MARK ? BYTE_ORDER_MARK : '';
    this.put({ path, text: mark + after, handWritten: true });
  }

  /** Deletes a hand-written file, if it is there. */
  remove(path: string): void {
    this.written.delete(path);
    if (this.base.resolve(path) !== undefined) this.removed.add(path);
    this.opened = undefined;
  }

  /** Lets the changes reach a folder above the repo. The writer refuses any other path that leaves it. */
  allowInside(folder: string): void {
    this.alsoInside = resolve(this.rootDir, folder);
  }

  note(text: string): void {
    this.notes.add(text);
  }

  /** Brings the generated dbt files in step with a changed product, or with all, as `dpb generate` would. */
  refreshCommittedFiles(folder?: string): void {
    const repo = this.open();
    const { write, remove } = committedChanges(repo, folder === undefined ? undefined : [folder]);
    for (const file of write) {
      const existing = readBytes(repo.files, file.path);
      if (existing === undefined || asGenerated(existing) !== file.text) this.put(file);
    }
    const orphans = remove.filter((path) => !this.orphans.has(path));
    if (orphans.length === 0) return;
    for (const path of orphans) this.orphans.add(path);
    this.opened = undefined;
    // A folder that held only those is gone, and dbt_project.yml may list it.
    this.refreshCommittedFiles(folder);
  }

  /** The errors that the changes bring. By default only those count that would stop `dpb generate`. */
  newErrors(repo: Repo = this.open(), counts = (found: Problem): boolean => !found.allowsGenerate): Problem[] {
    const identity = ({ file, rule, message }: Problem): string => JSON.stringify([file, rule, message]);
    const errors = validateRepo(repo).filter((found) => isError(found) && counts(found));
    if (errors.length === 0) return [];
    const before = new Set(validateRepo(openRepo(this.rootDir, this.base)).map(identity));
    return errors.filter((found) => !before.has(identity(found)));
  }

  propose(): Proposal {
    const paths = [...this.written.keys()];
    const existed = (path: string): boolean => this.base.resolve(path) !== undefined;
    return {
      changes: { write: [...this.written.values()], remove: [...this.orphans], removeHandWritten: [...this.removed] },
      created: paths.filter((path) => !existed(path)),
      updated: paths.filter(existed),
      notes: [...this.notes],
      alsoInside: this.alsoInside,
    };
  }

  private put(file: GeneratedFile): void {
    this.written.set(file.path, file);
    this.removed.delete(file.path);
    this.opened = undefined;
  }
}
