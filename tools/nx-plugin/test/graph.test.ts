import { expect, test } from 'vitest';
import { TestRepo } from '#core/testing';
import { unsafeSetting, unsupportedNx } from '../src/settings.js';
import { aggregateOf, graphOf } from './support/in-process.js';
import { filesOf, PRODUCTS, platform } from './support/platform.js';

const loans = filesOf('sa_loans');

test('each product is a project with tags and details', () => {
  const { projects } = graphOf(platform().replace(loans.table, 'pii: false', 'pii: true'));
  expect(Object.keys(projects).sort()).toEqual([...PRODUCTS, 'data-products'].sort());
  expect(projects.sa_loans).toMatchObject({
    root: loans.dir,
    tags: ['kind:source-aligned', 'domain:lending', 'pii'],
    metadata: {
      description: 'All about sa_loans',
      owner: 'Lending desk',
      technologies: ['python', 'airflow', 'postgres'],
      ports: { sa_loans: ['facts'] },
    },
  });
  expect(projects.agg_usage.tags).toEqual(['kind:aggregate', 'domain:lending']);
  expect(Object.keys(projects.sa_loans.targets)).toEqual(['validate', 'generate']);
});

test("only a product with models has dbt's files among its inputs", () => {
  const repo = platform().move('macros', 'sql/macros').append('dbt_project.yml', 'macro-paths: [sql/macros]\n');
  const { agg_usage, ca_board } = graphOf(repo).projects;
  for (const input of [
    '{workspaceRoot}/dbt_project.yml',
    '{workspaceRoot}/.dbtignore',
    '{workspaceRoot}/sql/macros/**/*',
  ]) {
    expect(agg_usage.targets.validate.inputs).toContain(input);
    expect(ca_board.targets.validate.inputs).not.toContain(input);
  }
});

test.for([
  ['sa_loans:validate', () => ({ inputs: ['default'] }), 'inputs'],
  ['sa_loans:validate', ({ inputs }) => ({ inputs: [...inputs, 'production'] }), 'inputs'],
  ['sa_loans:validate', ({ inputs }) => ({ inputs: [...inputs, '{workspaceRoot}/mine'] }), undefined],
  ['sa_loans:validate', () => ({ dependsOn: ['parse'], cache: false }), undefined],
  ['sa_loans:validate', ({ options }) => ({ options: { ...options, product: 'ca_board' } }), 'options.product'],
  ['sa_loans:generate', () => ({ outputs: ['{workspaceRoot}/generated'] }), 'outputs'],
  ['sa_loans:generate', () => ({ dependsOn: ['^generate'] }), 'dependsOn'],
  ['data-products:validate', () => ({ cache: true }), 'cache'],
  ['data-products:validate', ({ options }) => ({ options: { ...options, strict: true } }), undefined],
  ['data-products:diff', () => ({ cache: true }), 'cache'],
] as const)('a setting of %s is refused only if it is unsafe (%#)', ([task, change, key]) => {
  const [name, target] = task.split(':');
  const project = graphOf(platform()).projects[name];
  Object.assign(project.targets[target], change(project.targets[target]));
  const refusal = unsafeSetting(project, target, { namedInputs: { production: ['!{projectRoot}/tests/**/*'] } });
  expect(refusal?.match(/"(.*?)" of (\S+),/)?.slice(1)).toEqual(key && [key, task]);
});

test('an Nx before 23 is refused', () => {
  const withNx = (version: string) => new TestRepo({ 'node_modules/nx/package.json': JSON.stringify({ version }) });
  expect(unsupportedNx(withNx('22.7.1').toDisk())).toContain('needs Nx 23 or later, and this is 22.7.1');
  expect(unsupportedNx(withNx('23.0.0').toDisk())).toBeUndefined();
});

test.for([
  ['.nxignore', '# old\nsa_members\n', '.nxignore:2: "sa_members" hides data-products/'],
  ['.gitignore', '\uFEFF*.sql\r\n!macros/*\r\n', '.gitignore:1: "*.sql" hides'],
  ['.nxignore', 'src\n', '.nxignore:1: "src" hides data-products/'],
  [`${loans.dir}/.gitignore`, '\n\n/inputs\n', `${loans.dir}/.gitignore:3: "/inputs" hides ${loans.dir}/inputs/`],
])('a line of %s that hides a tracked file from Nx is an error', async ([file, text, error]) => {
  expect(await aggregateOf(platform().write(file, text))).toMatchObject({
    success: false,
    output: expect.stringContaining(error),
  });
});

test('a pattern that hides nothing that the rules read is no error', async () => {
  const repo = platform().write('.nxignore', '*.txt\n*.yaml\n!*.yaml\n').write(`${loans.dir}/notes.txt`, '');
  expect(await aggregateOf(repo)).toMatchObject({ success: true });
});
