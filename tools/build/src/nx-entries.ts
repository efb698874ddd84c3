import path from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

const ENTRIES = { nx: 'tools/nx-plugin/src/index.ts', 'nx-executor': 'tools/nx-plugin/src/executor.ts' };

/**
 * Builds what Nx loads for every command: CommonJS, which starts sooner, and without the engine.
 * Returns the entry points of what they import on demand, which are still to be built.
 */
export async function buildNxEntries(common: BuildOptions): Promise<Record<string, string>> {
  const onDemand: Record<string, string> = {};
  const leaveOut: Plugin = {
    name: 'on-demand',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^\./ }, ({ kind, path: specifier, resolveDir, importer }) => {
        if (kind !== 'dynamic-import' || !importer.includes(path.join('tools', 'nx-plugin'))) return undefined;
        const name = `chunks/nx-${path.basename(specifier, '.js')}`;
        onDemand[name] = path.join(resolveDir, specifier);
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
