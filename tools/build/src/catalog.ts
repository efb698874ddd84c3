import { appendFileSync, copyFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { licencesOf } from './licences.js';

/** Builds the page that `dpb catalog` copies. No other command reads it. */
export async function buildCatalog({ plugins }: BuildOptions): Promise<void> {
  const { metafile } = await build({
    entryPoints: [
      { in: 'tools/catalog/src/main.tsx', out: 'catalog' },
      { in: 'tools/catalog/src/catalog.css', out: 'catalog' },
    ],
    outdir: 'dist/catalog',
    bundle: true,
    minify: true,
    target: ['chrome123', 'firefox126', 'safari17.5'],
    legalComments: 'none',
    metafile: true,
    // The page uses a few small functions of the core. The rest of it, with all that needs Node, is shaken out.
    external: ['node:*'],
    logOverride: { 'empty-import-meta': 'silent' },
    plugins,
  });
  const { inputs = {} } = metafile.outputs['dist/catalog/catalog.js'] ?? {};
  appendFileSync('dist/catalog/catalog.js', `/*\n${licencesOf(inputs).replaceAll('*/', '* /')}*/\n`);
  copyFileSync('tools/catalog/src/index.html', 'dist/catalog/index.html');
}
