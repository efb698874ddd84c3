import {
  type ExecutorChecks,
  escapes,
  everyTable,
  findFile,
  type Product,
  type ProductContext,
  parsePythonReference,
  quoted,
  type Rule,
  suggest,
  type Table,
  walkFiles,
} from '#core';

function entrypointFault(
  { product, files }: ProductContext,
  entrypoint: string,
): [fault: string, fix: string] | undefined {
  const file = parsePythonReference(entrypoint)?.file;
  if (file === undefined) return ['is not of the form path.py:function', 'write it like src/orders.py:build'];
  const found = escapes(file) ? 'linked-out' : findFile(files, product.dir, file);
  if (found === 'found') return undefined;
  if (found === 'linked-out') return [`leads out of ${product.dir}`, "keep a product's code in its own folder"];
  const scripts = walkFiles(files, product.dir)
    .filter((path) => path.endsWith('.py'))
    .map((path) => path.slice(product.dir.length + 1));
  return [`names no file in ${product.dir}`, suggest(file, scripts, `create ${file}, or correct the path`)];
}

function pythonTables(product: Product): Table[] {
  return everyTable(product).filter(({ settings: { executor } }) => executor.known && executor.value === 'python');
}

const entrypointMissing: Rule = {
  id: 'entrypoint-missing',
  severity: 'error',
  scope: 'product',
  failsWhen: 'A table that Python builds has no `build.entrypoint`.',
  why: 'Nothing would build it.',
  fix: 'Add `entrypoint: src/file.py:function` under `build`.',
  *checkProduct({ product }) {
    for (const { name, build, at } of pythonTables(product)) {
      if (build.keys.has('entrypoint')) continue;
      yield {
        at: at.child('build'),
        cause: `nothing builds the table ${quoted(name)}`,
        fix: "add `entrypoint: src/<file>.py:<function>` under 'build'",
      };
    }
  },
};

const entrypointInvalid: Rule = {
  id: 'entrypoint-invalid',
  severity: 'error',
  scope: 'product',
  failsWhen: "An entrypoint is not `path.py:function`, or names no file inside the product's folder.",
  why: 'The build would fail at run time.',
  fix: "Correct the path, which is relative to the product's folder.",
  *checkProduct(context) {
    for (const {
      build: { entrypoint },
      at,
    } of pythonTables(context.product)) {
      if (entrypoint === undefined) continue;
      const [fault, fix] = entrypointFault(context, entrypoint) ?? [];
      if (fault)
        yield {
          at: at.child('build').child('entrypoint'),
          cause: `the entrypoint ${quoted(entrypoint)} ${fault}`,
          fix,
        };
    }
  },
};

export const pythonChecks: ExecutorChecks = { rules: [entrypointMissing, entrypointInvalid] };
