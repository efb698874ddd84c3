import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import {
  AGGREGATE,
  filesOf,
  MANIFEST,
  manifestOf,
  PRODUCTS,
  platform,
  RUNTIME,
  tableFile,
  validating,
} from './support/platform.js';
import { Workspace } from './support/workspace.js';

const [loans, usage, board] = ['sa_loans', 'agg_usage', 'ca_board'].map(filesOf);
const ALL = 'run-many -t validate';

describe.each([true, false])('daemon %s', (daemon) => {
  let workspace: Workspace;
  beforeAll(async () => {
    workspace = new Workspace(platform(), { daemon });
    expect(await workspace.nx('run-many -t validate generate')).toMatchObject({ ok: true, hits: [] });
  });
  beforeEach(() => {
    workspace.revert();
    workspace.write(MANIFEST, manifestOf(platform()));
  });
  afterAll(() => workspace.dispose());

  describe('which tasks run', () => {
    test('a private edit runs that product, and then the aggregate', async () => {
      workspace.replace(loans.privateTable, 'First wording', 'Second wording');
      const run = await workspace.nx('affected -t validate --base=HEAD');
      expect(run).toMatchObject({ ok: true, ran: validating('sa_loans'), hits: [] });
      expect(run.output.match(/nx run \S+/g)).toEqual(['nx run sa_loans:validate', `nx run ${AGGREGATE}`]);
    });

    test('an edit to an output port adds its direct readers, and no further', async () => {
      workspace.replace(loans.port, 'librarians', 'archivists');
      const expected = validating('sa_loans', 'agg_usage');
      expect(await workspace.nx('affected -t validate --base=HEAD')).toMatchObject({
        ok: true,
        ran: expected,
        hits: [],
      });
      workspace.replace(loans.port, 'archivists', 'historians');
      expect(await workspace.nx(ALL)).toMatchObject({ ok: true, ran: expected });
    });

    test('a new parse, a cache of Python and an ignored file that no rule reads run no product', async () => {
      workspace.write(`${loans.dir}/src/__pycache__/build.pyc`, 'bytes');
      workspace.write(`${loans.dir}/notes.local.txt`, 'ignored');
      expect(await workspace.nx(ALL)).toMatchObject({ ok: true, ran: [AGGREGATE] });
    });

    test('a changed model runs the products that have models', async () => {
      const edited = platform().append(usage.model, 'where id > 0\n');
      workspace.write(usage.model, edited.read(usage.model));
      workspace.write(MANIFEST, manifestOf(edited));
      expect(await workspace.nx(ALL)).toMatchObject({ ok: true, ran: validating('agg_usage', 'agg_fines') });
    });
  });

  describe('no false green', () => {
    test('a forbidden read in the ignored manifest alone fails the product', async () => {
      workspace.write(MANIFEST, manifestOf(platform().append(usage.model, "{{ ref('agg_fines__facts') }}")));
      expect(await workspace.nx(ALL)).toMatchObject({ failed: validating('agg_usage') });
    });

    test('an ignored file that a rule reads fails the product', async () => {
      const draft = loans.table.replace('facts.', 'draft.local.');
      workspace.write(draft, tableFile('Draft'));
      const run = await workspace.nx('run sa_loans:validate');
      workspace.remove(draft);
      expect(run).toMatchObject({ ok: false, problems: [expect.stringContaining('[snake-case]')] });
    });

    test("generate is no hit once a producer's private file has an error", async () => {
      workspace.append(usage.product, 'ownr: nobody\n');
      expect(await workspace.nx('run ca_board:generate')).toMatchObject({ failed: ['ca_board:generate'] });
    });
  });

  describe('nothing lost', () => {
    test('a second generate is a hit that restores a deleted or edited pipeline', async () => {
      const text = workspace.read(loans.pipeline);
      workspace.remove(loans.pipeline);
      workspace.remove('generated/_dpb');
      workspace.replace(board.pipeline, 'import', 'impart');
      const run = await workspace.nx('run-many -t generate -p sa_loans ca_board');
      expect(run).toMatchObject({ ok: true, ran: [], hits: ['ca_board:generate', RUNTIME, 'sa_loans:generate'] });
      expect(workspace.read(loans.pipeline)).toBe(text);
      expect((await workspace.dpb('generate --check')).ok).toBe(true);
    });

    test('a pipeline is put right after an edit that kept its size and mtime', async () => {
      const text = workspace.read(loans.pipeline);
      // Node cannot set a time to the nanosecond.
      const copyTimes = (from: string, to: string) => execFileSync('touch', ['-r', from, to], { cwd: workspace.dir });
      copyTimes(loans.pipeline, 'target/times');
      workspace.replace(loans.pipeline, 'import', 'impart');
      copyTimes('target/times', loans.pipeline);
      expect(await workspace.nx('run sa_loans:generate')).toMatchObject({ ok: true });
      expect(workspace.read(loans.pipeline)).toBe(text);
    });

    test("a hand-written file or folder at a pipeline's path fails generate, and stays", async () => {
      workspace.write(loans.pipeline, 'print("mine")\n');
      workspace.remove(board.pipeline);
      workspace.write(`${board.pipeline}/notes`, 'mine');
      const run = await workspace.nx('run-many -t generate -p sa_loans ca_board sa_members');
      expect(run).toMatchObject({ failed: ['ca_board:generate', 'sa_loans:generate'] });
      expect(run.output).toContain(`${loans.pipeline} was not generated by datapatchbay`);
      expect([workspace.read(loans.pipeline), workspace.read(`${board.pipeline}/notes`)]).toEqual([
        'print("mine")\n',
        'mine',
      ]);
      for (const pipeline of [loans.pipeline, board.pipeline]) workspace.remove(pipeline);
    });

    test('a hit on a dbt product refreshes the dbt files, and keeps what was written by hand', async () => {
      workspace.remove('data-products/agg_fines/models/_group.yml');
      workspace.append('dbt_project.yml', '# a note\n');
      const run = await workspace.nx('run agg_usage:generate');
      expect(run).toMatchObject({
        ok: true,
        ran: ['data-products:generate-dbt'],
        hits: ['agg_usage:generate', RUNTIME],
      });
      expect(workspace.git('status', '--short')).toBe(' M dbt_project.yml\n');
    });
  });

  test('a warning is shown on a fully cached run', async () => {
    workspace.remove('macros');
    await workspace.nx(ALL);
    const run = await workspace.nx(ALL);
    expect(run).toMatchObject({
      ok: true,
      ran: [AGGREGATE],
      problems: [expect.stringContaining('[dbt-schema-macro]')],
    });
  });

  test('an upgrade runs every product again', async () => {
    const program = 'node_modules/datapatchbay/dist/cli/program.cjs';
    workspace.write(program, workspace.read(program).replace(/(?<=ownDigest = .*")\w+/, 'another release'));
    workspace.remove(`${program}.bytecode`);
    expect(await workspace.nx(ALL)).toMatchObject({ ok: true, ran: validating(...PRODUCTS) });
  });
});
