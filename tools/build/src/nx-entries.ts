import { type BuildOptions, build, type Plugin } from 'esbuild';

const LOAD_ENGINE = `
import { loadProgram } from './program.js';
export const { projectsOf, digestOf, ignoredFilesIn, Runner } = loadProgram(__dirname).loadNxEngine();
`;

const engineFromProgram: Plugin = {
  name: 'engine-from-program',
  setup: ({ onLoad }) =>
    onLoad({ filter: /nx-plugin.src.engine\.ts$/ }, () => ({ contents: LOAD_ENGINE, resolveDir: import.meta.dirname })),
};

/** Builds what Nx loads for every command: CommonJS, which starts sooner, and without the engine. */
export async function buildNxEntries(common: BuildOptions): Promise<void> {
  await build({
    ...common,
    entryPoints: { nx: 'tools/nx-plugin/src/index.ts', 'nx-executor': 'tools/nx-plugin/src/executor.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    // It only ever goes to `createRequire`, which takes a path too.
    define: { 'import.meta.url': '__filename' },
    plugins: [engineFromProgram, ...(common.plugins ?? [])],
  });
}
