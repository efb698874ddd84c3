import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { PROJECT_ROOT } from '#core/testing';
import { launchBrowser } from '../../stack/src/browser.js';
import { example } from './support/example.js';
import { edgesOf, NX, type Workspace, workspaceOf } from './support/workspace.js';

/** Starts `nx graph`, and returns where it listens. */
function serveGraph({ dir, env }: Workspace) {
  const args = ['graph', '--host=127.0.0.1', '--open=false', '--watch=false'];
  const server = spawn(process.execPath, [NX, ...args], { cwd: dir, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  onTestFinished(async () => void (server.kill() && (await exited)));
  return new Promise<string>((resolve, reject) => {
    let printed = '';
    server.stdout.on('data', (text) => {
      printed += text;
      const origin = /(http:\/\/127\.0\.0\.1:\d+)\//.exec(printed)?.[1];
      if (origin) resolve(origin);
    });
    exited.then(() => reject(new Error(printed)));
  });
}

test("in a browser, nx graph loads and draws the example's lineage, and no other edge", async () => {
  const origin = await serveGraph(workspaceOf(example()));
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1360, height: 480 }, deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(300_000);
  await page.route(
    (url) => url.origin !== origin,
    (route) => route.abort(),
  );
  const loaded = page.waitForResponse(/project-graph\.json/);
  const view = { config: { showMode: 'all', mode: 'individual', rankDir: 'RL' } };
  await page.goto(`${origin}/projects?rawGraph=${encodeURIComponent(JSON.stringify(view))}`);
  expect(edgesOf(await (await loaded).json())).toEqual([
    'agg_jaffle_sales -> sa_jaffle_customers',
    'agg_jaffle_sales -> sa_jaffle_orders',
    'ca_jaffle_loyalty -> agg_jaffle_sales',
  ]);

  // The graph is on a canvas, so all that can be told here is that it was drawn.
  await page.getByText('ca_jaffle_loyalty').waitFor();
  await page.waitForFunction(() =>
    [...document.querySelectorAll('canvas')].some(
      (canvas) =>
        canvas.width > 0 && canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
    ),
  );
  if (process.env.DPB_SAVE_PICTURE) {
    await page.waitForTimeout(10_000);
    await page.screenshot({ path: `${PROJECT_ROOT}docs/images/lineage.png` });
  }
});
