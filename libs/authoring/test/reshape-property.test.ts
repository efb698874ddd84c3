import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { move } from '#authoring';
import { fuzzing, type TestRepo } from '#core/testing';
import { faults, imported, parsed } from './parsed.js';
import { randomMoves, randomProject } from './random-project.js';
import { author } from './support.js';

/** The models that each model reads in the end: through macros, ports, and the models that pass a seed on. */
function parentsIn(repo: TestRepo) {
  const files = Object.keys(repo.files);
  const fileOf = (name: string) => files.find((file) => !file.startsWith('macros') && file.endsWith(`/${name}.sql`));
  const readBy = (file: string): string[] => {
    const text = repo
      .read(file)
      .replace(/shop\.from_(\w+)\(\)/, (_, name) =>
        repo.read(files.find((each) => RegExp(`^macros/.*${name}.sql`).test(each)) ?? ''),
      )
      .replace(/\((ref\(.*?\)) if model\S*startswith\('(.*?)'\) else (source\(.*?\))\)/, (_, own, dir, other) =>
        file.startsWith(dir) ? own : other,
      );
    return [...text.matchAll(/(ref|source)\((?:['"](\w+)['"], )?['"](\w+)['"]\)/g)].flatMap(([, call, port, name]) => {
      const table = files.find((each) => each.endsWith(`/outputs/${port}/${name}.yaml`)) ?? '';
      const model = call === 'ref' ? name : (parse(repo.read(table)).build?.model ?? `${table.split('/')[1]}__${name}`);
      return /^m\d+$/.test(model) ? model : readBy(fileOf(model) ?? '');
    });
  };
  const models = files.filter((file) => !file.startsWith('macros') && /\/m\d+\.sql$/.test(file));
  return Object.fromEntries(models.map((file) => [posix.parse(file).name, readBy(file)]));
}

// import.stack.test.ts builds such projects with dbt, and compares their rows.
test('an import validates, and no move changes what a model reads', { timeout: 600_000 }, () => {
  let moved = 0;
  const property = fc.property(randomProject, randomMoves, ({ project, resolved, product, names }, moves) => {
    const { repo } = imported(parsed(project, resolved), { product });
    const holds = () => {
      expect(faults(repo)).toEqual([]);
      expect(parentsIn(repo)).toEqual(parentsIn(project));
      const comments = (each: TestRepo) =>
        new Set(
          Object.values(each.files)
            .join()
            .match(/Kept m\d+/g),
        );
      expect(comments(repo)).toEqual(comments(project));
    };
    holds();
    for (const choose of moves) {
      try {
        author(repo, move, choose(names));
      } catch (error) {
        expect(String(error)).toMatch(/circle|already; name another/);
        continue;
      }
      moved += 1;
      holds();
    }
  });
  fc.assert(property, { ...fuzzing(6), endOnFailure: true });
  expect(moved).toBeGreaterThan(3);
});
