// Loading and compiling would take longer than checking a small repo. So the command and the Nx plugin's work are one
// script, and the build stores V8's bytecode beside it. Another version of Node ignores that, and compiles as usual.
import type { Script } from 'node:vm';

// Importing a built-in as an ES module would load all that it offers.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { join } = process.getBuiltinModule('node:path');
const { pathToFileURL } = process.getBuiltinModule('node:url');
const vm = process.getBuiltinModule('node:vm');

export interface Program {
  readonly script: Script;
  readonly bytecodeFile: string;
  runCommand(): void;
  loadNxEngine(): unknown;
}

export function loadProgram(distDir: string): Program {
  const source = join(distDir, 'cli/program.cjs');
  const bytecodeFile = `${source}.bytecode`;
  const script = new vm.Script(`(exports, require, moduleUrl) => {${readFileSync(source, 'utf8')}\n}`, {
    filename: source,
    cachedData: existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : undefined,
  });
  const program = { script, bytecodeFile } as Program;
  const moduleUrl = pathToFileURL(join(distDir, 'dpb.js')).href;
  script.runInThisContext()(program, createRequire(moduleUrl), moduleUrl);
  return program;
}
