import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import fg from 'fast-glob';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '#core/testing';

const DOCS = fg.sync('docs/*.md', { cwd: PROJECT_ROOT });

const prose = (page: string) => readFileSync(PROJECT_ROOT + page, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub derives them from the headings. */
function anchors(page: string) {
  return [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

/** The links and images of a page that stay in the repo, as paths from its root. */
function links(page: string) {
  const text = prose(page).replace(/`[^`\n]*`/g, '');
  return [...text.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, target, anchor]) => ({
    file: target ? posix.join(posix.dirname(page), target) : page,
    anchor,
  }));
}

test.each(['README.md', ...DOCS])('every link of %s resolves', (page) => {
  const broken = links(page).filter(
    ({ file, anchor }) => !existsSync(PROJECT_ROOT + file) || (anchor && !anchors(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  expect(DOCS).toContain('docs/tutorial.md');
  expect(links('README.md').map(({ file }) => file)).toEqual(expect.arrayContaining(DOCS));
});
