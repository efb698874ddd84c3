import {
  type ExecutorChecks,
  escapes,
  everyTable,
  findFile,
  normalizePath,
  type Problem,
  type ProductContext,
  problem,
  quoted,
  RULES,
  suggest,
  type Table,
  walkFiles,
} from '#core';

const ENTRYPOINT = /^([^\0]+\.py):([\p{ID_Start}_]\p{ID_Continue}*)$/u;

/** `path.py:function`, with the path normalised. */
export function parseEntrypoint(entrypoint: string): { file: string; function: string } | undefined {
  const [, file, name] = ENTRYPOINT.exec(entrypoint) ?? [];
  return file === undefined || name === undefined ? undefined : { file: normalizePath(file), function: name };
}

function entrypointFault({ product, files }: ProductContext, entrypoint: string): string | undefined {
  const file = parseEntrypoint(entrypoint)?.file;
  if (file === undefined) return 'is not of the form path.py:function; write it like src/orders.py:build';
  const found = escapes(file) ? 'linked-out' : findFile(files, product.dir, file);
  if (found === 'found') return undefined;
  if (found === 'linked-out') return `leads out of ${product.dir}; keep a product's code in its own folder`;
  const scripts = walkFiles(files, product.dir)
    .filter((path) => path.endsWith('.py'))
    .map((path) => path.slice(product.dir.length + 1));
  return `names no file in ${product.dir}; ${suggest(file, scripts, `create ${file}, or correct the path`)}`;
}

function checkEntrypoint(context: ProductContext, { name, build, at }: Table): Problem[] {
  const block = at.child('build');
  if (!build.keys.has('entrypoint')) {
    const message = `nothing builds the table ${quoted(name)}; add \`entrypoint: src/<file>.py:<function>\` under 'build'`;
    return [problem(RULES.entrypointMissing, block, message)];
  }
  if (build.entrypoint === undefined) return [];
  const fault = entrypointFault(context, build.entrypoint);
  if (fault === undefined) return [];
  return [
    problem(RULES.entrypointInvalid, block.child('entrypoint'), `the entrypoint ${quoted(build.entrypoint)} ${fault}`),
  ];
}

export const pythonChecks: ExecutorChecks = {
  rules: [RULES.entrypointMissing, RULES.entrypointInvalid],
  product: (context) =>
    everyTable(context.product)
      .filter(({ settings: { executor } }) => executor.known && executor.value === 'python')
      .flatMap((table) => checkEntrypoint(context, table)),
};
