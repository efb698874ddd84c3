import path from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

const SOURCE = path.resolve('tools/nx-plugin/src');
const ENTRIES = { nx: path.join(SOURCE, 'index.ts'), 'nx-executor': path.join(SOURCE, 'executor.ts') };

/**
 * Builds what Nx loads for every command: CommonJS, which starts sooner, and without the engine.
 * Returns the entry points of what they import on demand, which are to be built together, so that they share their state.
 */
export async function buildNxEntries(common: BuildOptions): Promise<Record<string, string>> {
  const onDemand: Record<string, string> = {};
  const leaveOut: Plugin = {
    name: 'on-demand',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^\./ }, ({ kind, path: specifier, resolveDir, importer }) => {
        if (kind !== 'dynamic-import' || !importer.startsWith(SOURCE)) return undefined;
        const file = path.join(resolveDir, specifier);
        const name = `chunks/nx-${path.relative(SOURCE, file).replace(/\.js$/, '').replaceAll(path.sep, '-')}`;
        onDemand[name] = file;
        return { path: `./${name}.js`, external: true };
      }),
  };
  await build({
    ...common,
    entryPoints: ENTRIES,
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    // It only ever goes to `createRequire`, which takes a path too.
    define: { 'import.meta.url': '__filename' },
    plugins: [leaveOut, ...(common.plugins ?? [])],
  });
  return onDemand;
}
