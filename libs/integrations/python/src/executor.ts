import {
  type BuildStep,
  type Executor,
  lazy,
  type NamedProduct,
  parsePythonReference,
  pythonModule,
  runtimeSource,
  type Table,
} from '#core';
import { pythonChecks } from './checks.js';
import containerSource from './container.py';
import { commandLineJson } from './json.js';

const workerModule = lazy(() => pythonModule({ sources: [runtimeSource('loader.py'), runtimeSource('worker.py')] }));
const containerScript = lazy(() => pythonModule({ sources: [runtimeSource('loader.py'), containerSource] }));

function stepOf(product: NamedProduct, { name, build }: Table): BuildStep {
  const parsed = parsePythonReference(build.entrypoint ?? '');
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
      work: {
        className: 'Entrypoint',
        positional: [job.entrypoint],
        arguments: build.params ? { params: build.params } : {},
      },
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
