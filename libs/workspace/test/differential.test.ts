import { expect, test } from 'vitest';
import { DependencyGraph, decodeGraph, encodeGraph, isError, repoEngine } from '#core';
import { fuzzing, memoryTree, type TestRepo } from '#core/testing';
import { integrationsFor } from '#integrations';
import { Dice, randomEdit } from '../../../tools/nx-plugin/test/support/edits.js';
import { platform } from '../../../tools/nx-plugin/test/support/platform.js';
import { openWorkspace } from '../src/index.js';
import { Snapshot } from '../src/snapshot.js';
import { randomSqlEdit } from './support/sql-edits.js';

const QUESTIONS: ((snapshot: Snapshot) => unknown)[] = [
  (snapshot) => snapshot.problems(),
  (snapshot) => snapshot.problems(),
  (snapshot) => snapshot.aggregateProblems(),
  (snapshot) => snapshot.problems(snapshot.repo.folders.slice(0, 1)),
  (snapshot) => snapshot.repo.folders.map((folder) => snapshot.producersOf(folder)),
  (snapshot) => snapshot.repo.folders.slice(-2).map((folder) => snapshot.blockers([folder])),
  (snapshot) => (snapshot.blockers().length > 0 ? [] : [snapshot.pipelines(), snapshot.committed()]),
];

/** A random walk through the states of a repo in memory, which keeps returning to states that it has seen. */
class Walk {
  private repo = platform();
  private tree = memoryTree(this.repo.files);
  private readonly recent: TestRepo[] = [];
  private readonly valid = [this.repo];
  private readonly signatures = new Map<string, number>();
  private clock = 0;

  constructor(private readonly dice: Dice) {}

  readonly files = {
    list: (folder: string) => this.tree.list(folder),
    read: (file: string, maxBytes?: number) => this.tree.read(file, maxBytes),
    resolve: (path: string) => this.tree.resolve(path),
    signature: (path: string) => this.signatures.get(path) ?? 0,
  };

  step(wasValid: boolean) {
    const before = this.repo;
    if (wasValid) this.valid.splice(1 + Number(this.dice.chance(0.9)), 1, before);
    const { name, repo } = this.choose(wasValid);
    this.recent.unshift(before);
    this.recent.splice(4);
    [this.repo, this.tree] = [repo, memoryTree(repo.files)];
    const changed = Object.keys({ ...before.files, ...repo.files }).filter((f) => before.files[f] !== repo.files[f]);
    this.clock += 1;
    for (const parts of changed.map((file) => file.split('/'))) {
      for (let depth = 0; depth <= parts.length; depth += 1)
        this.signatures.set(parts.slice(0, depth).join('/') || '.', this.clock);
    }
    return { name, changed };
  }

  private choose(wasValid: boolean) {
    const { dice } = this;
    if (dice.chance(wasValid ? 0.02 : 0.35)) return { name: 'go back to a valid state', repo: dice.pick(this.valid) };
    if (this.recent.length > 0 && dice.chance(0.1)) return { name: 'undo', repo: dice.pick(this.recent) };
    return (dice.chance(0.3) ? randomSqlEdit : randomEdit)(this.repo, dice);
  }
}

test('a resident workspace and a stored cache answer as a fresh look does, whatever was edited or asked before', () => {
  const { seed, numRuns } = fuzzing(120);
  const dice = new Dice(seed);
  const walk = new Walk(dice);
  const { files } = walk;
  const resident = openWorkspace('.', { files, resident: true });
  const source = { integrations: integrationsFor('.'), environment: undefined, codeOf: () => '' };
  let stored = encodeGraph(new DependencyGraph(), 'test');
  let isValid = true;
  const verdicts = new Set<boolean>();

  for (let count = 1; count <= numRuns; count += 1) {
    const { name, changed } = walk.step(isValid);
    const ask = dice.pick(QUESTIONS);
    const fresh = openWorkspace('.', { files }).snapshot();
    const expected = JSON.stringify(ask(fresh));

    resident.changed(dice.chance(0.7) ? changed : undefined);
    expect(JSON.stringify(ask(resident.snapshot())), `resident, edit ${count}: ${name}`).toBe(expected);

    const graph = decodeGraph(stored, 'test');
    // In a fresh clone no signature is of use.
    const seen = dice.chance(0.1) ? { ...files, signature: undefined } : files;
    const restored = new Snapshot('.', repoEngine(graph, seen, source).open());
    expect(JSON.stringify(ask(restored)), `restored, edit ${count}: ${name}`).toBe(expected);
    if (dice.chance(0.8)) stored = encodeGraph(graph, 'test');

    isValid = !fresh.problems().some(isError);
    verdicts.add(isValid);
  }
  expect(verdicts.size).toBe(2);
});
