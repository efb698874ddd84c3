import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type BuildOptions, build, type Metafile } from 'esbuild';

const SAVE_BYTECODE = `
const { script, bytecodeFile } = await import('./dist/dpb.js');
const { writeFileSync } = await import('node:fs');
process.on('exit', () => writeFileSync(bytecodeFile, script.createCachedData()));
`;

function licencesOf({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(folders)]
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `# ${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`),
    )
    .join('\n');
}

/** Builds `dpb`: the launcher, the script that it runs, and that script's bytecode. */
export async function buildCommand(common: BuildOptions): Promise<void> {
  await build({ ...common, entryPoints: ['tools/cli/src/launcher.ts'], outfile: 'dist/dpb.js', format: 'esm' });
  chmodSync('dist/dpb.js', 0o755);
  const { metafile } = await build({
    ...common,
    entryPoints: ['tools/cli/src/main.ts'],
    outfile: 'dist/cli/program.cjs',
    format: 'cjs',
    define: { ...common.define, 'import.meta.url': 'moduleUrl' },
    supported: { 'dynamic-import': false },
    metafile: true,
  });
  writeFileSync('dist/THIRD-PARTY-LICENCES.md', licencesOf(metafile));
  // V8 compiles a function when it is first called, so the bytecode is taken after a run on the example.
  const cacheDir = mkdtempSync(path.join(tmpdir(), 'dpb-build-'));
  const args = ['--input-type=module', '-e', SAVE_BYTECODE, 'validate', '--cache-dir', cacheDir];
  spawnSync(process.execPath, args, { stdio: 'ignore' });
  rmSync(cacheDir, { recursive: true });
}
