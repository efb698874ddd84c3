import { describe, expect, test } from 'vitest';
import { loadRepo, pipelineFiles, validateRepo } from '#core';
import { LIBRARY, libraryRepo, memoryTree } from '#core/testing';
import { BUILT_IN } from '#integrations';

const withPlugin = (repo, plugin) =>
  loadRepo(memoryTree(repo.files), { builtIn: [...BUILT_IN, plugin], load: () => plugin });

function planOf(repo) {
  const plans = new Map();
  const render = (plan) => {
    plans.set(plan.product.folder, plan);
    return '';
  };
  pipelineFiles(
    withPlugin(repo.append(LIBRARY.root, 'orchestrator: spy\n'), { orchestrators: [{ name: 'spy', render }] }),
  );
  return plans.get('sa_loans');
}

const order = (plan) => plan.steps.map(({ id, after }) => `${id} < ${after.join(' ')}`.trim());

describe('the steps', () => {
  test('a build waits for the audits of its needs, and publishing for all', () => {
    expect(order(planOf(libraryRepo()))).toEqual([
      'apply_access <',
      'build_scans < apply_access',
      'audit_scans < build_scans',
      'build_loans < audit_scans',
      'audit_loans < build_loans',
      'publish_outputs < audit_scans audit_loans',
    ]);
  });

  test('under direct publishing, ports are restored before publishing', () => {
    expect(order(planOf(libraryRepo().append(LIBRARY.loansProduct, 'publish: direct\n'))).slice(-2)).toEqual([
      'restore_ports < build_scans build_loans',
      'publish_outputs < audit_scans audit_loans restore_ports',
    ]);
  });

  test("a product reader is granted as that product's role", () => {
    expect(JSON.stringify(planOf(libraryRepo()).steps[0].sql())).toContain('dp_agg_usage');
  });
});

describe('refusals', () => {
  const messages = (problems) => problems.map(({ rule, message }) => `${rule}: ${message}`);
  const inDocker = (repo, container = '{}') =>
    repo.append(LIBRARY.visits, `  runtime: docker\n  image: shop:1\n  container: ${container}\n`);
  const secondSource = (repo, cron) =>
    repo
      .replace(LIBRARY.loansProduct, 'inputs:\n', 'inputs:\n  - sa_loans_web\n')
      .write(
        `${LIBRARY.loansDir}/inputs/sa_loans_web/port.yaml`,
        `schema_version: 1\nsource: web\nschedule: "${cron}"\n`,
      );
  const root = (text) => libraryRepo().append(LIBRARY.root, text);
  const usageOnDagster = (text) => root(text).append(LIBRARY.usageProduct, 'orchestrator: dagster\n');
  const spacedFolder = (repo) =>
    repo
      .remove(LIBRARY.usageDir)
      .replace(LIBRARY.loansPort, '    - product: agg_usage\n', '')
      .append(LIBRARY.root, 'conventions: { names: { dataproduct: "sa {name}", dbt_model: "{table}" } }\n')
      .move(LIBRARY.loansDir, 'data-products/sa loans');

  test.each([
    [
      'two schedules on Airflow',
      secondSource(libraryRepo(), '0 6 * * *'),
      /'30 2 \* \* \*' in sa_loans_private, '0 6 \* \* \*' in sa_loans_web/,
    ],
    ['an id that Airflow rejects', spacedFolder(libraryRepo()), /Airflow rejects the id 'sa loans'/],
    [
      'a tag that Airflow rejects',
      libraryRepo().replace(LIBRARY.usageProduct, 'planning', 'p'.repeat(101)),
      /rejects the tag/,
    ],
    ['a job name that Dagster rejects', spacedFolder(root('orchestrator: dagster\n')), /job named 'sa loans'/],
    ['a resource name that Dagster rejects', usageOnDagster('connection: my-db\n'), /resource named 'my-db'/],
    [
      'a container on Dagster',
      inDocker(root('orchestrator: dagster\n')),
      /'visits'.*'docker'.*'dagster' cannot start.*airflow/,
    ],
    [
      'a schema that Dagster rejects',
      usageOnDagster('conventions: { names: { private_port: "{name} private" } }\n'),
      /schema 'usage private'/,
    ],
    ['a container on local', inDocker(root('orchestrator: local\n')), /'local' cannot start/],
    [
      'a container key that is no argument',
      inDocker(libraryRepo(), '{ mem-limit: 1g }'),
      /'mem-limit'.*DockerOperator/,
    ],
    ...['task_id', 'image', 'entrypoint', 'command', 'name', 'cmds', 'arguments'].map((key) => [
      `the container key ${key}`,
      inDocker(libraryRepo(), `{ ${key}: mine }`),
      new RegExp(`'${key}', which dpb sets itself`),
    ]),
  ])('%s', (_, repo, message) => {
    expect(messages(repo.problems().filter(({ severity }) => severity === 'error'))).toEqual([
      expect.stringMatching(new RegExp(`^generate-refused: .*${message.source}`)),
    ]);
  });

  test('one schedule in two spellings, and two schedules on Dagster, are accepted', () => {
    expect(secondSource(libraryRepo(), '30  2 * * *').found()).toEqual([]);
    expect(secondSource(root('orchestrator: dagster\n'), '0 6 * * *').found()).toEqual([]);
  });

  test('an orchestrator is asked to render only if it declares no refusals', () => {
    const render = () => {
      throw new Error('it takes no such product');
    };
    const repo = libraryRepo().append(LIBRARY.usageProduct, 'orchestrator: own\n');
    const problemsWith = (more) =>
      messages(validateRepo(withPlugin(repo, { orchestrators: [{ name: 'own', render, ...more }] })));
    expect(problemsWith({})).toEqual([expect.stringMatching(/^generate-refused: .*it takes no such product/)]);
    expect(problemsWith({ refusals: () => [] })).toEqual([]);
  });
});
