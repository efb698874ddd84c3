import { expect, test } from 'vitest';
import { LIBRARY } from '#core/testing';
import { diffOf, GitRepo, problemsOf } from './git-repo.js';
import { addPort, library, withoutState } from './library.js';

const FILE = 'accepted-changes.txt';
const ID = 'column-removed:sa_loans.loans.state';
const LINE = `${ID} Planning moved to the café's feed\n`;
const REASON = "Planning moved to the café's feed";

test.each<[string, string | Buffer]>([
  ['plain', LINE],
  ['among comments', `# Approved\n\n  ${LINE}`],
  ['with a colon', LINE.replace(' ', ': ')],
  ['with a hash', LINE.replace(' ', '  # ')],
  ['with a tab and no line end', LINE.replace(' ', '\t').trim()],
  ['with a byte-order mark and CRLF', `\uFEFF${LINE.trim()}\r\n`],
  ['in UTF-16', Buffer.from(`\uFEFF${LINE}`, 'utf16le')],
])('a new line accepts a breaking change: %s', (_, content) => {
  const diff = diffOf(library(), withoutState().write(FILE, content));
  expect(diff).toMatchObject({ ok: true, problems: [], changes: [{ class: 'breaking', accepted: REASON }] });
});

test('a line accepts only its own change', () => {
  const diff = diffOf(library(), withoutState().replace(LIBRARY.loansPort, '1d', '2d').write(FILE, LINE));
  expect(diff.changes.map(({ accepted }) => accepted)).toEqual([REASON, undefined]);
  expect(diff.ok).toBe(false);
});

test('a line that the base has accepts nothing, however it is saved or moved', () => {
  const repo = new GitRepo().commit(library().write(FILE, LINE));
  for (const content of [
    LINE,
    `# Old\r\n${LINE.replaceAll(' ', '  ').trim()}\r\n`,
    Buffer.from(`\uFEFF${LINE}`, 'utf16le'),
  ]) {
    const diff = repo.save(withoutState().write(FILE, content)).diff();
    expect(diff).toMatchObject({
      ok: false,
      problems: [],
      changes: [{ notes: [expect.stringContaining('add a new one')] }],
    });
  }
  for (const again of [LINE, `${ID} Once more\n`]) {
    expect(repo.save(withoutState().write(FILE, LINE + again)).diff().ok).toBe(true);
  }
});

test.each(['', ' #', ' - ', ' <reason>'])('a line needs a reason, which %j is not', (rest) => {
  const diff = diffOf(library(), withoutState().write(FILE, `\n${ID}${rest}\n`));
  expect(problemsOf(diff)).toEqual([`${FILE}:2 error acceptance-invalid`]);
  expect(diff.changes[0].accepted).toBeUndefined();
});

test('a mistyped id is pointed out', () => {
  const diff = diffOf(library(), withoutState().write(FILE, LINE.replace('state', 'stat')));
  expect(problemsOf(diff)).toEqual([`${FILE}:1 warning acceptance-unused`]);
  expect(diff.problems[0].message).toContain(`did you mean '${ID}'?`);
  expect(diff.ok).toBe(false);
});

test('a line is not called unused while its product cannot be compared', () => {
  const diff = diffOf(library(), withoutState().write(FILE, LINE).write(LIBRARY.loans, '['));
  expect(problemsOf(diff)).toEqual([`${LIBRARY.loans}:1 error yaml-syntax`]);
});

test('that holds for each of its ports, and for no other product', () => {
  const ids = ['port-removed:sa_loans_extra', 'column-removed:agg_usage.visits.day', 'table-removed:sa_loans_2.loans'];
  const lines = ids.map((id) => `${id} Agreed\n`).join('');
  const diff = diffOf(addPort(library()), library().write(FILE, lines).write(LIBRARY.loans, '['));
  expect(problemsOf(diff)).toEqual([
    `${FILE}:2 warning acceptance-unused`,
    `${FILE}:3 warning acceptance-unused`,
    `${LIBRARY.loans}:1 error yaml-syntax`,
  ]);
});

test('an access change cannot be accepted away', () => {
  const after = library().append(LIBRARY.loansPort, '    - all\n').write(FILE, 'pii-reader-added:sa_loans:all Fine\n');
  const diff = diffOf(library(), after);
  expect(diff.changes.map((change) => [change.class, change.accepted])).toEqual([['access', undefined]]);
});

test('a file in another encoding is refused', () => {
  const diff = diffOf(library(), withoutState().write(FILE, Buffer.from(LINE, 'latin1')));
  expect(problemsOf(diff)).toEqual([`${FILE}:1 error acceptance-invalid`]);
});
