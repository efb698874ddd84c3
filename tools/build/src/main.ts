import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { assetPlugin } from './asset-modules.js';
import { writeSchemas } from './schemas.js';

const ENTRY_POINTS: Record<string, string> = {
  dpb: 'tools/cli/src/main.ts',
  index: 'tools/api/src/index.ts',
  plugin: 'tools/api/src/plugin.ts',
  nx: 'tools/nx-plugin/src/index.ts',
  'nx-executor': 'tools/nx-plugin/src/executor.ts',
  'nx-generators': 'tools/nx-plugin/src/generators/index.ts',
};

const manifest: Record<'dependencies' | 'peerDependencies', object> = JSON.parse(readFileSync('package.json', 'utf8'));

rmSync('dist', { recursive: true, force: true });
writeSchemas();
await build({
  entryPoints: Object.fromEntries(Object.entries(ENTRY_POINTS).filter(([, file]) => existsSync(file))),
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
  plugins: [assetPlugin],
});
chmodSync('dist/dpb.js', 0o755);
