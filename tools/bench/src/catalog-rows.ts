import { rmSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { launchBrowser } from '../../stack/src/browser.js';
import type { Bench } from './bench.js';
import { productsLabel, validateJob } from './engine-jobs.js';
import { dpbJob, type Measurement, median } from './measure.js';

const SIZE = 1000;
const ROUNDS = 5;
const QUERIES = ['t', 'table', 'colunm', 'in a sentence', 'column 7'];

/** Milliseconds on the page's clock, from `start` until `selector` matches and that has been painted. */
function timeUntil(page: Page, selector: string, start: string): Promise<number> {
  return page.evaluate(`new Promise((resolve) => {
    const began = ${start};
    const look = () => document.querySelector(${JSON.stringify(selector)})
      ? requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)))
      : setTimeout(look);
    look();
  })`);
}

const going = (view: string): string => `(location.hash = ${JSON.stringify(`#/${view}`)}, performance.now())`;

export async function rows(bench: Bench): Promise<void> {
  const { dir, products } = bench.repo(SIZE);
  const site = bench.folder('catalog');
  const work = dpbJob(`\`dpb catalog --no-cache\`, ${productsLabel(SIZE)}`, dir, 'catalog', '--no-cache', '-o', site);
  const prepare = (): void => rmSync(site, { recursive: true });
  bench.row({ work: { ...work, prepare }, against: validateJob(bench, SIZE), reach: { atMost: 1.5 } });

  const read = products.filter(({ usesDbt, readers }) => usesDbt && readers.length > 0);
  const times = { home: [] as number[], search: [] as number[], lineage: [] as number[] };
  let peakMegabytes = 0;
  const browser = await launchBrowser();
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(path.join(site, 'index.html')).href, { waitUntil: 'commit' });
    times.home.push(await timeUntil(page, '.product', '0'));
    await timeUntil(page, '[aria-busy=false]', going('?q=zzzz'));
    const searches: number[] = [];
    for (const query of QUERIES) {
      await timeUntil(page, '.product', going(''));
      searches.push(await timeUntil(page, '.results a', going(`?q=${query}`)));
    }
    times.search.push(Math.max(...searches));
    const { folder } = read[Math.floor((round * read.length) / ROUNDS)] ?? {};
    times.lineage.push(await timeUntil(page, '.column.lit', going(`lineage?table=${folder}.table_0&column=column_2`)));
    peakMegabytes = Math.max(peakMegabytes, await page.evaluate('performance.memory.totalJSHeapSize / 2 ** 20'));
    await page.close();
  }
  await browser.close();
  const measured = (ms: number[]): Measurement => ({ seconds: median(ms) / 1000, peakMegabytes });
  bench.within('The catalog in Chromium: the home page, from the request', measured(times.home), 1);
  bench.within('The slowest of five searches', measured(times.search), 0.1);
  bench.within("The first column's lineage, with loading lineage.js", measured(times.lineage), 0.5);
}
