import { expect, test } from 'vitest';
import { libraryRepo } from './library.js';
import type { TestRepo } from './test-repo.js';

/** A rule, its file, a line or text on that line, and what the message must mention. */
type Expected = [rule: string, file: string, line: number | string, ...mentions: string[]];

/** After `edit`, the library repo has exactly these problems. */
export function reports(name: string, edit: (repo: TestRepo) => unknown, ...expected: Expected[]) {
  test(name, () => {
    const repo = libraryRepo();
    edit(repo);
    const places = expected.map(
      ([rule, file, line]) => `${typeof line === 'number' ? `${file}:${line}` : repo.at(file, line)} ${rule}`,
    );
    expect(repo.found()).toEqual(places);
    repo.problems().forEach(({ message }, index) => {
      for (const mention of expected[index].slice(3)) expect(message).toContain(mention);
    });
  });
}

/** Adds a port, and lists it first. */
export function addPort(repo: TestRepo, productDir: string, side: string, name: string, body = '') {
  repo.write(`${productDir}/${side}/${name}/port.yaml`, `schema_version: 1\n${body}`);
  return repo.replace(`${productDir}/dataproduct.yaml`, `${side}:\n`, `${side}:\n  - ${name}\n`);
}

/** Adds a product that has just its default output port. */
export function addProduct(repo: TestRepo, folder: string, name: string, kind: string) {
  const text = `schema_version: 1\nname: ${name}\nkind: ${kind}\nowner: Some team\ninputs:\noutputs:\n`;
  return addPort(
    repo.write(`data-products/${folder}/dataproduct.yaml`, text),
    `data-products/${folder}`,
    'outputs',
    folder,
  );
}
