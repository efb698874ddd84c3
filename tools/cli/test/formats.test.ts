import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { dpb, LIBRARY, libraryRepo, memoryTree, scratchDir } from '#core/testing';
import { githubAnnotations, gitlabReport, junitReport, sarifLog } from '#workspace';
import { codeFrames } from '../src/formats/pretty.js';
import { AWKWARD, awkwardFindings } from './support/awkward.js';

describe("users' text stays text", () => {
  const found = awkwardFindings();

  test('github', () => {
    expect(githubAnnotations([AWKWARD], '/platform')).toBe(
      '::error file=a b%2Cc%3A%3Ad%25<é>.yaml,line=2,col=3,title=unknown-key::a b,c::d%25<é>.yaml:2:3: 100%25 <b> & "]]>"%0D%0A::error::x %250A\u001b[2J\n',
    );
  });

  test('gitlab, where equal problems still differ in fingerprint and a moved one keeps it', () => {
    const issues = JSON.parse(gitlabReport(found));
    expect(issues[0]).toMatchObject({
      description: AWKWARD.message,
      location: { path: AWKWARD.file, lines: { begin: 2 } },
    });
    expect(issues.map(({ severity }) => severity)).toEqual(['major', 'minor', 'info']);
    expect(new Set(issues.map(({ fingerprint }) => fingerprint)).size).toBe(3);
    const [moved] = JSON.parse(gitlabReport({ ...found, findings: [{ ...AWKWARD, line: 9 }] }));
    expect(moved.fingerprint).toBe(issues[0].fingerprint);
  });

  test('sarif', () => {
    const [{ results, tool }] = JSON.parse(sarifLog(found)).runs;
    expect(results[0].message.text).toBe(AWKWARD.message);
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('a%20b%2Cc%3A%3Ad%25%3C%C3%A9%3E.yaml');
    expect(results.map(({ level }) => level)).toEqual(['error', 'warning', 'note']);
    expect(tool.driver.rules).toMatchObject([{ id: 'unknown-key', help: { text: expect.any(String) } }]);
  });

  test('junit, which fails where the command does', () => {
    expect(junitReport(found)).toContain(
      'message="100% &lt;b&gt; &amp; &quot;]]&gt;&quot;&#13;&#10;::error::x %0A\uFFFD[2J"',
    );
    expect(junitReport(found)).toContain('tests="3" failures="1"');
    expect(junitReport({ ...found, strict: true })).toContain('tests="3" failures="2"');
    expect(junitReport({ ...found, findings: [] })).toContain('tests="1" failures="0"');
  });

  test('pretty', () => {
    expect(codeFrames({ ...found, findings: [AWKWARD] })).toBe(`error[unknown-key]: 100% <b> & "]]>" ::error::x %0A [2J
  --> a b,c::d%<é>.yaml:2:3
  1 | build:
  2 |   ownr: x [2J
    |   ^^^^

`);
  });
});

describe('a problem with an end, a related place and a fix', () => {
  const finding = {
    ...{ file: 'a.yaml', line: 1, column: 7, end: { line: 1, column: 16 }, rule: 'name-duplicate', severity: 'error' },
    message: 'the name is taken; rename one',
    fix: 'rename one',
    related: [{ file: 'b.yaml', line: 1, column: 1, message: 'the other one' }],
  };
  const files = memoryTree({ 'a.yaml': 'name: two words # c\n', 'b.yaml': 'name: two words\n' });
  const found = { ...awkwardFindings(), findings: [finding], files };

  test('pretty', () => {
    expect(codeFrames(found)).toBe(`error[name-duplicate]: the name is taken
  --> a.yaml:1:7
  1 | name: two words # c
    |       ^^^^^^^^^
note: the other one
  --> b.yaml:1:1
  1 | name: two words
    | ^^^^
fix: rename one

`);
  });

  test('github', () => {
    expect(githubAnnotations([finding], '/platform')).toBe(
      '::error file=a.yaml,line=1,col=7,endColumn=16,title=name-duplicate::a.yaml:1:7: the name is taken; rename one%0Ab.yaml:1:1: the other one\n',
    );
  });

  test('sarif', () => {
    expect(JSON.parse(sarifLog(found)).runs[0].results[0]).toMatchObject({
      locations: [{ physicalLocation: { region: { startLine: 1, startColumn: 7, endLine: 1, endColumn: 16 } } }],
      relatedLocations: [
        { physicalLocation: { artifactLocation: { uri: 'b.yaml' } }, message: { text: 'the other one' } },
      ],
      properties: { fix: 'rename one' },
    });
  });

  test('gitlab and junit', () => {
    expect(JSON.parse(gitlabReport(found))).toMatchObject([
      { location: { lines: { begin: 1, end: 1 } }, other_locations: [{ path: 'b.yaml' }] },
    ]);
    expect(junitReport(found)).toContain('rename one&#10;b.yaml:1:1: the other one</failure>');
  });
});

test.each(['pretty', 'github', 'gitlab', 'sarif', 'junit'])(
  '--format %s writes to stdout and keeps the exit code',
  (format) => {
    const dir = libraryRepo().append(LIBRARY.loansProduct, 'ownr: x\n').toDisk();
    const { status, stdout, stderr } = dpb(dir, ['validate', '--format', format], { env: { CI: 'true' } });
    expect({ status, stderr }).toEqual({ status: 1, stderr: '2 data products checked: 1 problem\n' });
    expect(stdout).toContain("unknown key 'ownr'");
    expect(stdout).toContain(LIBRARY.loansProduct);
    expect(stdout).not.toContain('\u001b');
  },
);

test('--format and --json exclude each other', () => {
  const { status, stdout } = dpb(libraryRepo().toDisk(), ['validate', '--format', 'sarif', '--json']);
  expect([status, JSON.parse(stdout).ok]).toEqual([2, false]);
});

test('a code host gets paths from the top of the checkout', () => {
  const checkout = scratchDir();
  writeFileSync(path.join(checkout, '.git'), '');
  mkdirSync(path.join(checkout, 'data'));
  expect(githubAnnotations([{ ...AWKWARD, file: 'x.yaml' }], path.join(checkout, 'data'))).toContain(
    'file=data/x.yaml,',
  );
});
