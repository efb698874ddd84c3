import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { licencesOf } from './licences.js';
import { quickenSpread } from './quick-spread.js';

const PROGRAM_FILE = 'dist/cli/program.cjs';
const PROGRAM = `
exports.runCommand = () => require('./tools/cli/src/main.ts');
exports.loadNxEngine = () => require('./tools/nx-plugin/src/engine.ts');
`;

/** V8 refuses bytecode that was saved under other flags than those that it starts with. */
const SAVE_BYTECODE = `
process.getBuiltinModule('node:v8').setFlagsFromString = () => {};
const { script, bytecodeFile } = (await import('./dist/dpb.js')).program;
const { writeFileSync } = await import('node:fs');
process.on('exit', () => writeFileSync(bytecodeFile, script.createCachedData()));
`;

/** Builds `dpb`: the launcher, the script that it runs, and that script's bytecode. */
export async function buildCommand(common: BuildOptions): Promise<void> {
  await build({ ...common, entryPoints: ['tools/build/src/launcher.ts'], outfile: 'dist/dpb.js', format: 'esm' });
  chmodSync('dist/dpb.js', 0o755);
  const { metafile } = await build({
    ...common,
    stdin: { contents: PROGRAM, resolveDir: '.' },
    outfile: PROGRAM_FILE,
    format: 'cjs',
    define: { ...common.define, 'import.meta.url': 'moduleUrl' },
    supported: { ...common.supported, 'dynamic-import': false },
    metafile: true,
  });
  quickenSpread(metafile);
  writeFileSync('dist/THIRD-PARTY-LICENCES.md', licencesOf(metafile.inputs));
  // V8 compiles a function when it is first called, so the bytecode is taken after a run on the example.
  const cacheDir = mkdtempSync(path.join(tmpdir(), 'dpb-build-'));
  const args = ['--input-type=module', '-e', SAVE_BYTECODE, 'validate', '--cache-dir', cacheDir];
  spawnSync(process.execPath, args, { stdio: 'ignore' });
  rmSync(cacheDir, { recursive: true });
}
