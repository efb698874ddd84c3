import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { TELEMETRY_OFF } from './telemetry.js';

const STEPS = ['npm run -s build:js', 'nx run-many -t validate', 'nx run-many -t generate', 'node dist/dpb.js catalog'];

const NEXT = `
The example is valid, and its Airflow DAGs are in generated/. Try next:

  npx nx graph                          the lineage, in a browser
  npx dpb describe agg_jaffle_sales     one product: its ports, tables, readers and settings
  npx nx affected -t validate           after an edit in data-products/: checks only what it reaches
  npm run demo                          runs the pipelines on a real warehouse (needs Python)

To see its catalog, open this in a browser: ${pathToFileURL('catalog/index.html')}
`;

// A first look should leave no daemon behind, and keep its output on the screen.
const env = { ...process.env, ...TELEMETRY_OFF, NX_DAEMON: 'false', NX_TUI: 'false' };

for (const step of STEPS) {
  console.log(`\n$ ${step}`);
  const { status } = spawnSync(step, { shell: true, stdio: 'inherit', env });
  if (status !== 0) process.exit(status ?? 1);
}
console.log(NEXT);
