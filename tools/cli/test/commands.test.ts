import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { describe, expect, test } from 'vitest';
import { dpb, filesBelow, LIBRARY, libraryRepo, PROJECT_ROOT, scratchDir, TestRepo } from '#core/testing';
import { createProgram } from '../src/program.js';

const json = (dir: string, ...args: string[]) => JSON.parse(dpb(dir, [...args, '--json']).stdout);
const FINES = ['--name', 'fines', '--kind', 'aggregate', '--owner', 'Finance team'];

test('every command has --json and an example, and the docs have each of its options', () => {
  const leaves = (command: Command): Command[] =>
    command.commands.length > 0 ? command.commands.flatMap(leaves) : [command];
  const page = Object.values(filesBelow(PROJECT_ROOT, ['docs/*.md'])).join();
  for (const command of leaves(createProgram())) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help, command.name()).toMatch(/--json[\s\S]*Example:\n {2}dpb /);
    for (const { long } of command.options) expect(page, command.name()).toContain(long);
  }
});

test('docs/rules.md is current', () => {
  const args = ['--import', 'tsx', 'tools/scripts/rule-reference.ts', '--check'];
  expect(spawnSync(process.execPath, args, { cwd: PROJECT_ROOT, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});

describe('showing a repo', () => {
  test('list, from a folder inside it', () => {
    const dir = path.join(libraryRepo().toDisk(), LIBRARY.loansDir);
    expect(dpb(dir, ['list']).stdout).toBe(`PRODUCT    KIND            DOMAIN    OWNER          TECHNICAL OWNER
agg_usage  aggregate       planning  Planning team  -
sa_loans   source-aligned  lending   Lending desk   -
`);
    expect(json(dir, 'list').dataproducts[1]).toMatchObject({
      folder: 'sa_loans',
      name: 'loans',
      technical_owner: null,
    });
  });

  test('describe gives each setting with the level and file that set it', () => {
    const dir = libraryRepo()
      .append(LIBRARY.root, 'orchestrator: local\n')
      .append(LIBRARY.loansProduct, 'publish: direct\n')
      .append(LIBRARY.loansPort, 'severity: warning\n')
      .append(LIBRARY.loans, '  image: ours\n')
      .toDisk();
    const { settings, outputs, inputs } = json(dir, 'describe', 'loans');
    expect(settings).toMatchObject({
      orchestrator: { value: 'local', level: 'root', file: LIBRARY.root, line: 2 },
      publish: { value: 'direct', level: 'product', file: LIBRARY.loansProduct },
      severity: { value: 'error', level: 'default', file: null },
    });
    expect(inputs).toMatchObject([{ source: 'card scanners', schedule: '30 2 * * *', tables: [{ name: 'scans' }] }]);
    expect(outputs).toMatchObject([
      { readers: ['librarians', { product: 'agg_usage' }], pii_readers: ['front_desk'], read_by: ['agg_usage'] },
    ]);
    expect(outputs[0].tables[0]).toMatchObject({
      rules: [{ rule: 'row_count', min: 1, severity: 'warning' }],
      settings: { severity: { level: 'port', file: LIBRARY.loansPort }, image: { value: 'ours', level: 'table' } },
    });
    const { stdout } = dpb(dir, ['describe', 'sa_loans']);
    expect(stdout).toContain(`warning (port, ${LIBRARY.loansPort}:9)`);
    expect(stdout).toMatch(/phone +text +PII/);
    expect(dpb(dir, ['describe', 'sa_loan'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("did you mean 'sa_loans'"),
    });
  });

  test('describe shows a deprecation to the owner and to the reader', () => {
    const deprecation = '    pii: true\n    deprecated: 2099-03-01\n    replaced_by: state\n';
    const dir = libraryRepo().replace(LIBRARY.loans, '    pii: true\n', deprecation).toDisk();
    const notice = 'may be removed from 2099-03-01; use state instead';
    expect(dpb(dir, ['describe', 'loans']).stdout).toContain(`PII, deprecated: ${notice}`);
    expect(dpb(dir, ['describe', 'usage']).stdout).toContain(`deprecated loans.phone  ${notice}`);
  });

  test('config', () => {
    const { settings } = json(libraryRepo().append(LIBRARY.root, 'dbt:\n  manifest: m.json\n').toDisk(), 'config');
    expect(settings['dbt.manifest']).toEqual({ value: 'm.json', level: 'root', file: LIBRARY.root, line: 3 });
    expect(settings['conventions.kinds.aggregate.prefix']).toMatchObject({ value: 'agg', level: 'default' });
  });

  test('an unreadable product is still listed, with a word on stderr', () => {
    const { status, stdout, stderr } = dpb(libraryRepo().write(LIBRARY.loansProduct, '[').toDisk(), ['list']);
    expect([status, stdout, stderr]).toEqual([
      0,
      expect.stringContaining('sa_loans'),
      expect.stringContaining('only a part of sa_loans'),
    ]);
  });

  test.each([['list'], ['config'], ['new', ...FINES], ['connect', 'usage', 'sa_loans']])(
    '%s reports a spoilt root file',
    (...args) => {
      const dir = libraryRepo().append(LIBRARY.root, 'severity: loud\n').toDisk();
      expect(dpb(dir, args)).toMatchObject({
        status: 1,
        stdout: '',
        stderr: expect.stringContaining('[invalid-value]'),
      });
    },
  );
});

describe('reference, which needs no repo', () => {
  test('schema prints the published schemas, with a description on every key', () => {
    const all = json(scratchDir(), 'schema');
    expect(json(scratchDir(), 'schema', 'table')).toEqual(
      JSON.parse(readFileSync(`${PROJECT_ROOT}dist/schemas/table.json`, 'utf8')),
    );
    const described: boolean[] = [];
    JSON.stringify(all, (key, value) => {
      if (key === 'properties')
        described.push(...Object.values<object>(value).map((schema) => 'description' in schema));
      return key === 'if' ? undefined : value;
    });
    expect(new Set(described)).toEqual(new Set([true]));
  });

  test('explain knows the rules of the format, of executors, of diff and of Nx', () => {
    const dir = scratchDir();
    expect(dpb(dir, ['explain', '[port-list]']).stdout).toMatch(
      /^port-list \(error.*\n {2}When .*\n {2}Why .*\n {2}Fix /,
    );
    expect(json(dir, 'explain', 'dbt-manifest-stale')).toMatchObject({
      severity: 'warning',
      fix: expect.stringContaining('dbt parse'),
    });
    const { rules } = json(dir, 'explain');
    expect(rules).toContainEqual(expect.objectContaining({ rule: 'base-empty', command: 'diff', lowerable: false }));
    expect(dpb(dir, ['explain', 'nx-ignored']).stdout).toContain('nx-ignored (error, from Nx)');
    expect(new Set(rules.map(({ rule }) => rule)).size).toBe(rules.length);
    expect(dpb(dir, ['explain', 'port-lst'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("did you mean 'port-list'"),
    });
  });
});

describe('writing', () => {
  test('new lists what is missing where it cannot ask, and writes nothing', () => {
    const dir = new TestRepo().toDisk();
    for (const flags of [[], ['--no-input']]) {
      expect(dpb(dir, ['new', '--name', 'x', ...flags])).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/missing --kind .*--owner/),
      });
    }
    expect(readdirSync(dir)).toEqual(['datapatchbay.yaml']);
  });

  test('new --json names what it created', () => {
    const dir = libraryRepo().toDisk();
    expect(json(dir, 'new', ...FINES).created).toContain('data-products/agg_fines/dataproduct.yaml');
    expect(json(dir, 'validate')).toMatchObject({ ok: true, dataproducts_checked: 3 });
  });

  test('init inside a repo completes that repo', () => {
    const dir = libraryRepo().toDisk();
    expect(json(path.join(dir, LIBRARY.loansDir), 'init').created).toContain('nx.json');
    expect(readdirSync(dir)).toContain('nx.json');
  });

  test('a symlink that leaves the repo stops everything', () => {
    const [dir, outside] = [scratchDir(), scratchDir()];
    symlinkSync(outside, path.join(dir, '.vscode'));
    expect(dpb(dir, ['init'])).toMatchObject({ status: 2, stderr: expect.stringContaining('leads out of the repo') });
    expect([readdirSync(dir), readdirSync(outside)]).toEqual([['.vscode'], []]);
  });
});
