import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { dpb, type TestRepo } from '#core/testing';

const TYPES = { html: 'text/html', css: 'text/css', js: 'text/javascript' };

/** Writes a repo's catalog, and gives its folder. */
export function catalogDir(repo: TestRepo, ...flags: string[]) {
  const dir = repo.toDisk();
  const { status, stderr } = dpb(dir, ['catalog', ...flags]);
  expect(status, stderr).toBe(0);
  return `${dir}/catalog`;
}

export const fromDisk = async (dir: string) => `${pathToFileURL(dir)}/`;

/** As a static host would serve it, below a path. */
export async function fromSubpath(dir: string) {
  const server = createServer(async ({ url = '' }, response) => {
    const [, file, extension] = /^\/team\/site\/(\w+\.(\w+))$/.exec(url) ?? [];
    if (file) response.writeHead(200, { 'content-type': TYPES[extension] }).end(await readFile(`${dir}/${file}`));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/team/site/`;
}

/** Opens a catalog. `shows` checks a view, and fails on a console error, an outside request or a serious finding of axe. */
export async function visit(browser: Browser, base: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => request.url().startsWith(base) || faults.push(request.url()));
  await page.goto(`${base}index.html`);
  await page.evaluate(axe.source);

  async function shows(title: string, ...texts: string[]) {
    await page.getByRole('heading', { level: 1, name: title }).waitFor();
    for (const text of texts) await page.locator('main').getByText(text).filter({ visible: true }).first().waitFor();
    // Its own requests for the style sheets would be refused by the page's policy.
    const { violations } = await page.evaluate('axe.run({ preload: false, resultTypes: ["violations"] })');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth'), 'sideways scroll').toBe(0);
    expect(faults).toEqual([]);
  }
  return {
    page,
    shows,
    open: (view: string) => page.evaluate((hash) => location.assign(hash), `#/${view}`),
    follow: (name: string | RegExp) => page.getByRole('link', { name, exact: true }).first().click(),
  };
}
