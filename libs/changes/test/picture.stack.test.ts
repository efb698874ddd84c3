import path from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { diffMarkdown } from '#changes';
import { PROJECT_ROOT } from '#core/testing';
import { launchBrowser } from '../../../tools/stack/src/browser.js';
import { AWKWARD, awkwardDiff, docs } from './example.js';

let browser: Browser;
let page: Page;

beforeAll(async () => {
  browser = await launchBrowser();
  page = await browser.newPage({ offline: true });
  page.setDefaultTimeout(0);
  await page.addScriptTag({ path: path.join(PROJECT_ROOT, 'node_modules/mermaid/dist/mermaid.min.js') });
});

afterAll(() => browser?.close());

/** Mermaid wraps labels where it likes. */
const squeezed = (labels: string[]) => labels.map((label) => label.replace(/\s/g, ''));

/** What the picture in a Markdown text shows, once Mermaid has drawn it. */
function drawn(markdown: string) {
  const [, source] = /^```mermaid\n(.*?)\n```$/ms.exec(markdown) ?? [];
  return page.evaluate(async (text) => {
    document.body.innerHTML = '';
    document.body.innerHTML = (await globalThis.mermaid.render('picture', text)).svg;
    const labels = [...document.querySelectorAll<SVGTextElement>('.node text')];
    return {
      nodes: labels.filter((label) => label.getBBox().width > 0).map((label) => label.textContent.replace(/\s/g, '')),
      edges: document.querySelectorAll('.flowchart-link').length,
      markup: document.querySelectorAll('.node :is(a, foreignObject, image, [font-weight], [font-style])').length,
    };
  }, source);
}

test('the picture in the docs renders', async () => {
  expect(await drawn(docs().replace(/^> ?/gm, ''))).toEqual({
    nodes: squeezed([
      'sa_jaffle_orders.orders',
      'agg_jaffle_sales\nFinance team',
      'completed_orders\ndbt model',
      'analysts\nrole',
      'dp_agg_jaffle_sales\nrole',
      'ca_jaffle_loyalty\nMarketing team',
    ]),
    edges: 5,
    markup: 0,
  });
});

test("users' text stays text in the picture", async () => {
  const { nodes, edges, markup } = await drawn(diffMarkdown(awkwardDiff()));
  expect(nodes).toEqual(
    expect.arrayContaining(squeezed([...AWKWARD.map((role) => `${role}\nrole`), 'agg_usage\nR&D # <i>team</i> ```'])),
  );
  expect([edges, markup]).toEqual([AWKWARD.length + 5, 0]);
});
