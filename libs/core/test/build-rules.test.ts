import { describe, expect, test } from 'vitest';
import { generatedHeader, validateAggregate, validateProduct } from '#core';
import { addPort, LIBRARY as L, libraryRepo, reports } from '#core/testing';

describe('entrypoints', () => {
  reports('no build block', (r) => r.replace(L.visits, 'build:\n  entrypoint: src/count.py:build\n', ''), [
    'entrypoint-missing',
    L.visits,
    1,
  ]);
  reports('an empty one', (r) => r.replace(L.visits, ' src/count.py:build', ''), [
    'entrypoint-missing',
    L.visits,
    'build:',
  ]);
  reports('a roundabout path', (r) => r.replace(L.visits, 'src/count.py', './src/../src/count.py'));
  for (const entrypoint of [
    'src/count.py',
    'src/count:build',
    'src/count.py:a.b',
    'src/Count.py:build',
    '../sa_loans/src/load.py:build',
    '/src/count.py:build',
  ]) {
    reports(entrypoint, (r) => r.replace(L.visits, 'src/count.py:build', entrypoint), [
      'entrypoint-invalid',
      L.visits,
      'entrypoint',
      entrypoint,
    ]);
  }
});

describe('needs', () => {
  reports('an unknown table', (r) => r.replace(L.loans, '- scans', '- scan'), [
    'needs-unknown',
    L.loans,
    '- scan',
    "'scans'",
  ]);
  reports('itself', (r) => r.append(L.visits, '  needs: [visits]\n'), [
    'needs-cycle',
    L.visits,
    'needs',
    'visits -> visits',
  ]);
  reports('a circle', (r) => r.append(L.scans, '  needs: [loans]\n'), [
    'needs-cycle',
    L.loans,
    'needs',
    'loans -> scans -> loans',
  ]);
});

describe('settings', () => {
  reports('publish on a port', (r) => r.append(L.usagePort, 'publish: direct\n'), [
    'setting-misplaced',
    L.usagePort,
    'publish',
  ]);
  reports('an orchestrator in a build block', (r) => r.append(L.visits, '  orchestrator: local\n'), [
    'setting-misplaced',
    L.visits,
    'local',
  ]);
  reports('an unknown orchestrator', (r) => r.append(L.usageProduct, 'orchestrator: Airflow\n'), [
    'plugin-unknown',
    L.usageProduct,
    'Airflow',
    'agg_usage',
    'dagster',
    "'airflow'?",
  ]);
  reports(
    'an unknown executor, for each table',
    (r) => r.append(L.loansProduct, 'executor: spark\n'),
    ['plugin-unknown', L.loansProduct, 'spark', "'loans'"],
    ['plugin-unknown', L.loansProduct, 'spark', "'scans'"],
  );
  reports('a plugin that does not load', (r) => r.append(L.root, 'warehouse: theirs\nplugins:\n  - ./absent.js\n'), [
    'plugin-unknown',
    L.root,
    'absent',
    'no such',
  ]);
  reports('no image', (r) => r.append(L.loansSource, 'runtime: kubernetes\n'), [
    'image-missing',
    L.loansSource,
    'runtime',
    'scans',
  ]);
  reports('an invalid image is one mistake', (r) => r.append(L.loansSource, 'runtime: docker\nimage: [a]\n'), [
    'invalid-value',
    L.loansSource,
    'image',
  ]);
  reports(
    'a refusal',
    (r) => addPort(r, L.loansDir, 'inputs', 'sa_loans_gates', 'source: gates\nschedule: "0 * * * *"\n'),
    ['generate-refused', L.loansProduct, 1, '0 * * * *'],
  );

  reports(
    'a schema that Postgres reserves',
    (r) =>
      r
        .remove(L.usageDir)
        .replace(L.loansPort, '    - product: agg_usage\n', '')
        .append(L.root, 'conventions: { names: { published_schema: "pg_{name}" } }\n'),
    ['generate-refused', L.loansProduct, 1, 'pg_loans'],
  );

  test('the nearest level wins, a container wins whole, and each value knows its line', () => {
    const repo = libraryRepo()
      .append(L.root, 'image: base\nseverity: none\ncontainer: { a: 1 }\n')
      .append(L.loansProduct, 'severity: warning\n')
      .append(L.loansPort, 'container: { b: 2 }\n')
      .append(L.loans, '  image: own\n');
    const [scans, loans] = repo.open().product('sa_loans').tables;
    const origin = ({ value, level, at }) => [value, level, `${at.file}:${at.position().line}`];
    expect(origin(loans.settings.image)).toEqual(['own', 'table', repo.at(L.loans, 'own')]);
    expect(origin(loans.settings.container)).toEqual([{ b: 2 }, 'port', repo.at(L.loansPort, 'container')]);
    expect(origin(scans.settings.container)).toEqual([{ a: 1 }, 'root', repo.at(L.root, 'container')]);
    expect(origin(loans.settings.runtime)).toEqual(['worker', 'default', `${L.root}:1`]);
    expect(loans.rules[0].severity).toBe('warning');
  });
});

describe('generated-orphan', () => {
  const generated = (source: string) => generatedHeader('#', source);
  reports(
    'a pipeline whose product is gone',
    (r) => r.write('generated/ca_old.py', generated('data-products/ca_old/dataproduct.yaml')),
    ['generated-orphan', 'generated/ca_old.py', 1, 'delete'],
  );
  reports(
    "one in an environment's folder",
    (r) =>
      r
        .append(L.root, 'environments:\n  prod: { connection: prod }\n')
        .write('generated-prod/ca_old.py', generated('data-products/ca_old/dataproduct.yaml')),
    ['generated-orphan', 'generated-prod/ca_old.py', 1, '--prune --env prod'],
  );
  reports('a hand-written file, and a copy of a live pipeline', (r) =>
    r.write('generated/mine.py', 'x = 1\n').write('generated/copy.py', generated(L.loansProduct)),
  );
});

test("a product's task reports only its own problems and the root file's", () => {
  const repo = libraryRepo()
    .replace(L.loansPort, 'product: agg_usage', 'product: gone')
    .append(L.visits, 'colour: red\n')
    .append(L.root, 'shade: dark\n')
    .open();
  const rules = (problems) => problems.map(({ rule, file }) => (file === L.root ? 'root' : rule));
  expect(rules(validateProduct(repo, 'agg_usage'))).toEqual(['reader-not-listed', 'unknown-key', 'root']);
  expect(rules(validateProduct(repo, 'sa_loans'))).toEqual(['root']);
  expect(rules(validateAggregate(repo))).toEqual(['reader-not-listed', 'reader-unknown', 'root']);
});

reports('a build block that was emptied', (r) => r.replace(L.visits, '  entrypoint: src/count.py:build\n', ''), [
  'entrypoint-missing',
  L.visits,
  'build:',
]);

describe('on-failure-invalid', () => {
  const handler = 'run: { on_failure: "alerts.py:notify" }\n';
  reports('a file at the root', (r) =>
    r.append(L.usageProduct, handler).write('alerts.py', 'def notify(failure): ...\n'),
  );
  reports('a missing file, once', (r) => r.append(L.root, handler), [
    'on-failure-invalid',
    L.root,
    'run',
    'create alerts.py',
  ]);
  reports('in an environment', (r) => r.append(L.root, `environments:\n  night:\n    ${handler}`), [
    'on-failure-invalid',
    L.root,
    'run',
  ]);
  reports('no function', (r) => r.append(L.usageProduct, 'run: { on_failure: alerts.py }\n'), [
    'on-failure-invalid',
    L.usageProduct,
    'run',
    'path.py:function',
  ]);
});
