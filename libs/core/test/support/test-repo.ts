import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import {
  committedChanges,
  generationBlockers,
  type Problem,
  pipelineFiles,
  rulesOf,
  sharedFiles,
  splitAtProduct,
  validateAggregate,
  validateProduct,
  validateRepo,
} from '#core';
import { openRepo } from '#integrations';
import { type Files, memoryTree } from './memory-tree.js';

/** A folder that is deleted when the test ends. */
export function scratchDir() {
  const dir = realpathSync(mkdtempSync(path.join(tmpdir(), 'dpb test ')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** A repo in memory. Edits return the repo, so that they chain. */
export class TestRepo {
  readonly files: Files;

  constructor(files: Files = { 'datapatchbay.yaml': 'schema_version: 1\n' }) {
    this.files = { ...files };
  }

  read(file: string) {
    if (!(file in this.files)) throw new Error(`there is no ${file}`);
    return this.files[file].toString();
  }

  write(file: string, content: string | Buffer) {
    this.files[file] = content;
    return this;
  }

  append(file: string, text: string) {
    return this.write(file, this.read(file) + text);
  }

  replace(file: string, from: string, to: string) {
    if (!this.read(file).includes(from)) throw new Error(`${file} does not hold ${from}`);
    return this.write(
      file,
      this.read(file).replace(from, () => to),
    );
  }

  private below(fileOrFolder: string) {
    const found = Object.keys(this.files).filter((file) => `${file}/`.startsWith(`${fileOrFolder}/`));
    if (found.length === 0) throw new Error(`there is no ${fileOrFolder}`);
    return found;
  }

  remove(fileOrFolder: string) {
    for (const file of this.below(fileOrFolder)) delete this.files[file];
    return this;
  }

  move(from: string, to: string) {
    const moved = this.below(from).map((file) => [to + file.slice(from.length), this.files[file]]);
    Object.assign(this.remove(from).files, Object.fromEntries(moved));
    return this;
  }

  /** `file:line` of the first line that holds `text`, as `found()` spells it. */
  at(file: string, text: string) {
    const index = this.read(file)
      .split('\n')
      .findIndex((line) => line.includes(text));
    if (index < 0) throw new Error(`${file} has no line with ${text}`);
    return `${file}:${index + 1}`;
  }

  open() {
    return openRepo('.', memoryTree({ ...this.files }));
  }

  /** Every test of a rule comes through here, and so also checks that the tasks of the rule's scope report it. */
  problems() {
    const repo = this.open();
    const problems = validateRepo(repo);
    const rules = new Map(rulesOf(repo.registry).map((rule) => [rule.id, rule]));
    const keys = (found: Problem[]) => new Set(found.map((one) => JSON.stringify(one)));
    const ofProducts = keys(repo.folders.flatMap((folder) => validateProduct(repo, folder)));
    const ofAggregate = keys(validateAggregate(repo));
    for (const found of problems) {
      const key = JSON.stringify(found);
      const tasks = [ofProducts.has(key) && 'product', ofAggregate.has(key) && 'repo'].filter(Boolean);
      const rule = rules.get(found.rule);
      // What no single product decides falls to the aggregate, whatever the scope.
      const isShared = rule?.checkRepo !== undefined || !splitAtProduct(repo.root.productsDir.value, found.file);
      if (isShared && ofAggregate.has(key) && (rule?.scope !== 'repo' || !ofProducts.has(key))) continue;
      expect(tasks.length === 2 ? 'both' : tasks[0], `the scope of ${found.rule}`).toBe(rule?.scope);
    }
    return problems;
  }

  /** Each problem as `file:line rule`. */
  found() {
    return this.problems().map(({ file, line, rule }) => `${file}:${line} ${rule}`);
  }

  /** As `dpb generate`, in memory. */
  generate() {
    const repo = this.open();
    const blockers = generationBlockers(repo);
    if (blockers.length > 0) throw new Error(blockers.map(({ file, message }) => `${file}: ${message}`).join('\n'));
    const { write, remove } = committedChanges(repo);
    for (const file of [...write, ...sharedFiles(repo), ...pipelineFiles(repo)]) this.write(file.path, file.text);
    for (const file of remove) this.remove(file);
    return this;
  }

  /** Writes the files to a folder, by default a scratch one, and returns it. */
  toDisk(dir = scratchDir()) {
    for (const [file, content] of Object.entries(this.files)) {
      mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
      writeFileSync(path.join(dir, file), content);
    }
    return dir;
  }
}
