import { type BuildStep, type Executor, lazy, type NamedProduct, pythonModule, type Table } from '#core';
import { parseEntrypoint, pythonChecks } from './checks.js';
import containerSource from './container.py';
import { commandLineJson } from './json.js';
import loaderSource from './loader.py';
import workerSource from './worker.py';

const workerModule = lazy(() => pythonModule({ sources: [loaderSource, workerSource] }));
const containerScript = lazy(() => pythonModule({ sources: [loaderSource, containerSource] }));

function stepOf(product: NamedProduct, { name, build }: Table): BuildStep {
  const parsed = parseEntrypoint(build.entrypoint ?? '');
  if (!parsed) throw new Error(`the table ${name} has no valid entrypoint`);
  const job = { folder: product.dir, entrypoint: `${parsed.file}:${parsed.function}`, params: build.params ?? {} };
  return {
    id: `build_${name}`,
    tables: [name],
    needs: build.needs.map((need) => need.name),
    auditsItself: false,
    call: {
      // Validation plans every step, and needs no source.
      get source() {
        return workerModule();
      },
      function: 'run_entrypoint',
      arguments: job,
      command: (env) => ({ script: containerScript(), argument: commandLineJson({ ...job, env }) }),
    },
  };
}

export const pythonExecutor: Executor = {
  name: 'python',
  usesRuntime: true,
  checks: pythonChecks,
  steps: ({ product }, tables) => tables.map((table) => stepOf(product, table)),
};
