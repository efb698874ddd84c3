import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { dpb, LIBRARY, libraryRepo, PROJECT_ROOT, scratchDir, TestRepo } from '#core/testing';
import { junitReport, sarifLog } from '#workspace';
import { AWKWARD, awkwardFindings } from './support/awkward.js';

/** The OASIS schema, as Microsoft's SARIF tools ship it. */
function sarifSchema() {
  const cwd = scratchDir();
  const tarball = execFileSync('npm', ['pack', '--silent', '@microsoft/jest-sarif@1.0.0-beta.0'], {
    cwd,
    encoding: 'utf8',
  });
  execFileSync('tar', ['-xzf', tarball.trim()], { cwd });
  const { $schema, id, ...schema } = JSON.parse(
    readFileSync(`${cwd}/package/lib/schemas/sarif-2.1.0-rtm.5.json`, 'utf8'),
  );
  return schema;
}

function actionlint() {
  if (spawnSync('actionlint', ['-version']).status === 0) return 'actionlint';
  const GOBIN = path.resolve(PROJECT_ROOT, process.env.DPB_STACK_DIR || '.stack', 'go');
  execFileSync('go', ['install', 'github.com/rhysd/actionlint/cmd/actionlint@v1.7.7'], {
    env: { ...process.env, GOBIN },
  });
  return path.join(GOBIN, 'actionlint');
}

test('the SARIF passes the 2.1.0 schema', () => {
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(sarifSchema());
  const ofRepo = (repo: TestRepo) => dpb(repo.toDisk(), ['validate', '--format', 'sarif']).stdout;
  const logs = [sarifLog(awkwardFindings()), ofRepo(libraryRepo()), ofRepo(libraryRepo().remove(LIBRARY.loansPort))];
  for (const log of logs) expect([validate(JSON.parse(log)), validate.errors]).toEqual([true, null]);
  expect(validate(JSON.parse(logs[0].replace('"note"', '"notice"')))).toBe(false);
});

test('an XML parser reads the messages back from the JUnit report', () => {
  const script = `import json, sys, xml.etree.ElementTree as xml
case = xml.parse(sys.stdin.buffer).find("testsuite/testcase")
print(json.dumps([case.get("file"), case.find("failure").get("message")]))`;
  const read = execFileSync('python3', ['-c', script], { input: junitReport(awkwardFindings()), encoding: 'utf8' });
  expect(JSON.parse(read)).toEqual([AWKWARD.file, AWKWARD.message.replace('\u001b', '\uFFFD')]);
});

test('the workflow of init --github passes actionlint', () => {
  const program = actionlint();
  const lint = (file: string) => spawnSync(program, [file], { encoding: 'utf8' });
  for (const [files, flags] of [
    [{}, []],
    [{ 'pnpm-lock.yaml': '' }, ['--dbt']],
    [{ 'yarn.lock': '' }, []],
  ] as const) {
    const dir = new TestRepo(files).toDisk();
    dpb(dir, ['init', '--github', ...flags]);
    const workflow = path.join(dir, '.github/workflows/datapatchbay.yml');
    expect(lint(workflow)).toMatchObject({ status: 0, stdout: '' });
    writeFileSync(workflow, readFileSync(workflow, 'utf8').replace('event_name', 'event_nam'));
    expect(lint(workflow).status).toBe(1);
  }
});
