import fs from 'node:fs';
import path from 'node:path';
import { isError } from '#core';
import { type Files, TestRepo } from '#core/testing';
import { type Dice, randomEdit } from './edits.js';

export const PLATFORM_FILE = /^(data-products|macros|target|generated)\/|^(datapatchbay\.yaml|dbt_project\.yml)$/;

function platformFilesIn(dir: string, below = ''): Files {
  return Object.fromEntries(
    fs.readdirSync(path.join(dir, below), { withFileTypes: true }).flatMap((entry) => {
      const file = below + entry.name;
      const isFolder = fs.statSync(path.join(dir, file)).isDirectory();
      if (!PLATFORM_FILE.test(isFolder ? `${file}/` : file)) return [];
      if (isFolder) return Object.entries(platformFilesIn(dir, `${file}/`));
      return [[file, fs.readFileSync(path.join(dir, file), 'utf8')]];
    }),
  );
}

function removeWithEmptyFolders(file: string) {
  fs.rmSync(file);
  for (let folder = path.dirname(file); fs.readdirSync(folder).length === 0; folder = path.dirname(folder)) {
    fs.rmSync(folder, { recursive: true });
  }
}

/** A random walk through the states of a repo on disk, which keeps returning to states that it has seen. */
export class History {
  private readonly seen: TestRepo[] = [];
  private readonly valid: TestRepo[] = [];

  constructor(
    public dir: string,
    private readonly dice: Dice,
  ) {}

  now() {
    return new TestRepo(platformFilesIn(this.dir));
  }

  /** Makes one edit, or undoes some, and says which. */
  step() {
    const before = this.now();
    const isValid = !before.problems().some(isError);
    const { name, repo } = this.choose(before, isValid);
    this.seen.push(before);
    if (isValid) this.valid.push(before);

    for (const file of Object.keys(before.files)) {
      if (!(file in repo.files)) removeWithEmptyFolders(path.join(this.dir, file));
    }
    for (const [file, content] of Object.entries(repo.files)) {
      if (content !== before.files[file]) this.write(file, content);
    }
    return name;
  }

  private choose(before: TestRepo, isValid: boolean) {
    const { dice, seen, valid } = this;
    if (!isValid && dice.chance(0.45)) {
      return { name: 'go back to a valid state', repo: dice.pick(dice.chance(0.7) ? valid.slice(-1) : valid) };
    }
    if (seen.length > 0 && dice.chance(0.1)) return { name: 'undo', repo: dice.pick(seen.slice(-4)) };
    return randomEdit(before, dice);
  }

  /** Half of the writes leave one and the same mtime, so that an edit which keeps the size is as hard to notice as can be. */
  private write(file: string, content: string | Buffer) {
    new TestRepo({ [file]: content }).toDisk(this.dir);
    if (this.dice.chance(0.5)) fs.utimesSync(path.join(this.dir, file), 1e9, 1e9);
  }
}
