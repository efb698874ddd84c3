import { describe, expect, test } from 'vitest';
import { libraryRepo } from '#core/testing';
import { DBT_SCHEMA_MACRO, dbtInputs } from '../src/index.js';
import { dbtRepo, FILES, twoProducts } from './support/repo.js';

const MODELS = `${FILES.usageDir}/models`;
const TESTS = `test-paths: [${FILES.usageDir}/tests]\n`;

test('dbt-project-missing', () => {
  expect(dbtRepo().remove(FILES.project).found()).toEqual([`${FILES.project}:1 dbt-project-missing`]);
});

test('an unreadable project is a problem only where there are dbt tables', () => {
  expect(dbtRepo().write(FILES.project, 'name: a\n\tb: c\n').found()).toEqual([`${FILES.project}:2 yaml-syntax`]);
  expect(libraryRepo().write(FILES.project, '[').generate().found()).toEqual([]);
});

describe('dbt-paths', () => {
  test('points at the key, or at line 1 without one', () => {
    const repo = dbtRepo().write(FILES.project, 'name: library\nmodel-paths: [models]\n');
    expect(repo.found()).toEqual([`${FILES.project}:1 dbt-paths`, `${FILES.project}:2 dbt-paths`]);
  });

  test('finds the folders of a deleted product', () => {
    const { repo, branch } = twoProducts();
    const problems = repo.remove(branch.dir).remove('generated').problems();
    expect(problems.map(({ message }) => message)).toEqual([
      expect.stringContaining(`keeps ${branch.dir}/models`),
      expect.stringContaining(`keeps ${branch.dir}/tests`),
      expect.stringContaining('no longer matches'),
    ]);
  });

  test('takes a path however it is spelled', () => {
    const text = `name: library\nmodel-paths: [./${MODELS}/]\n${TESTS.replaceAll('/', '\\')}`;
    const repo = dbtRepo().write(FILES.project, text);
    expect(repo.found()).toEqual([]);
    expect(repo.generate().read(FILES.project)).toBe(text);
  });
});

describe('generate edits only the entries that it owns', () => {
  const around = (list: string) =>
    `# ours\nname:   'library'   # aligned\n\n${list}\n# next\n${TESTS}vars: {a:   no}\n`;

  test.each([
    ['a flow list', 'model-paths: ["legacy"] # moving\n', `model-paths: ["legacy", ${MODELS}] # moving\n`],
    [
      'a block list',
      'model-paths:\n    # why\n    - legacy # moving\n',
      `model-paths:\n    # why\n    - legacy # moving\n    - ${MODELS}\n`,
    ],
    ['a list without indentation', 'model-paths:\n- legacy\n', `model-paths:\n- legacy\n- ${MODELS}\n`],
    ['an empty list', 'model-paths: []\n', `model-paths:\n  - ${MODELS}\n`],
    ['an empty key', 'model-paths:\n', `model-paths:\n  - ${MODELS}\n`],
    [
      'a deleted product with a comment',
      'model-paths:\n  - first\n  - data-products/gone/models # ask finance\n  - last\n',
      `model-paths:\n  # ask finance\n  - first\n  - ${MODELS}\n  - last\n`,
    ],
  ])('%s', (_name, before, after) => {
    expect(dbtRepo().write(FILES.project, around(before)).generate().read(FILES.project)).toBe(around(after));
  });

  test("a new key keeps dbt's default folder where that exists", () => {
    const repo = dbtRepo()
      .write(FILES.project, 'name: library')
      .write('models/old.sql', '')
      .write(`${FILES.usageDir}/seeds/codes.csv`, '');
    expect(repo.generate().read(FILES.project)).toBe(
      `name: library\nmodel-paths:\n  - models\n  - ${MODELS}\ntest-paths:\n  - ${FILES.usageDir}/tests\nseed-paths:\n  - ${FILES.usageDir}/seeds\n`,
    );
  });

  test.each(['\r\n', '\r'])('the line end %j stays', (lineEnd) => {
    const edited = (text: string) => dbtRepo().write(FILES.project, text).generate().read(FILES.project);
    const text = `name: library\n${TESTS}`;
    expect(edited(text.replaceAll('\n', lineEnd))).toBe(edited(text).replaceAll('\n', lineEnd));
  });

  test.each([
    '{name: library, model-paths: [a]}',
    '---\nname: library\n...\n',
    '  name: library\n  model-paths:\n  - a\n',
    'x: &a [a]\nmodel-paths: *a\n',
  ])('the unusual layout %j', (text) => {
    expect(dbtRepo().write(FILES.project, text).generate().found()).toEqual([]);
  });

  test('a list that another key shares is refused', () => {
    const repo = dbtRepo().write(FILES.project, 'name: library\nmodel-paths: &all [a]\ndocs-paths: *all\n');
    expect(() => repo.generate()).toThrow(/'model-paths' cannot be changed.*agg_usage\/models/);
  });
});

describe('dbt-schema-macro', () => {
  const WARNING = [`${FILES.project}:1 dbt-schema-macro`];

  test('shows a macro that cures it', () => {
    const repo = dbtRepo().remove('macros');
    expect(repo.found()).toEqual(WARNING);
    const [, file, macro] = /save this as (\S+): (.*)/.exec(repo.problems()[0].message) ?? [];
    expect(repo.write(file, macro).generate().found()).toEqual([]);
  });

  test('looks in macro-paths', () => {
    const repo = dbtRepo().append(FILES.project, 'macro-paths: [lib]\n');
    expect(repo.found()).toEqual(WARNING);
    expect(repo.move('macros', 'lib/naming').found()).toEqual([]);
    expect(dbtInputs(repo.open())).toEqual(expect.arrayContaining([FILES.project, FILES.manifest, 'lib']));
  });

  test.each([
    '{# {% macro generate_schema_name(a, b) %}{% endmacro %} #}',
    '{% macro generate_schema_name_for_env(a, b) %}{% endmacro %}',
  ])('is not fooled by %s', (text) => {
    expect(dbtRepo().write('macros/schema.sql', text).found()).toEqual(WARNING);
  });

  test('the example uses the macro that is offered', async () => {
    expect((await import('../../../../macros/generate_schema_name.sql')).default).toBe(DBT_SCHEMA_MACRO);
  });
});
