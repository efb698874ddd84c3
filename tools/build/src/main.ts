import { readFileSync, rmSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { assetPlugin } from './asset-modules.js';
import { buildDigest } from './build-digest.js';
import { buildCatalog } from './catalog.js';
import { buildCommand } from './command.js';
import { buildNxEntries } from './nx-entries.js';
import { quickenSpread } from './quick-spread.js';
import { writeSchemas } from './schemas.js';

const manifest: Record<'dependencies' | 'peerDependencies', object> = JSON.parse(readFileSync('package.json', 'utf8'));

/** Every run needs these, so they go into the bundles, and into the command's bytecode. */
const INLINED = ['js-yaml', 'fastest-levenshtein'];

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
    (name) => !INLINED.includes(name),
  ),
  // Node 20 gives each object made by `{ ...a, b }` a new shape, which slows all that reads it, js-yaml most of all.
  supported: { 'object-rest-spread': false },
  plugins: [assetPlugin],
  define: { DPB_BUILD: JSON.stringify(buildDigest()) },
};

rmSync('dist', { recursive: true, force: true });
writeSchemas();
const library = await build({
  ...common,
  entryPoints: {
    index: 'tools/api/src/index.ts',
    plugin: 'tools/api/src/plugin.ts',
    'nx-generators': 'tools/nx-plugin/src/generators/index.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  format: 'esm',
  metafile: true,
});
quickenSpread(library.metafile);
await buildNxEntries(common);
await buildCatalog(common);
await buildCommand(common);
