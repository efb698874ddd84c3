#!/usr/bin/env node
// Loading and compiling would take longer than checking a small repo. So the command is one script, and the build
// stores V8's bytecode beside it. Another version of Node ignores that bytecode, and compiles as usual.
import { createRequire } from 'node:module';

// Importing a built-in as an ES module would load all that it offers.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync }: typeof import('node:fs') = require('node:fs');
const { fileURLToPath }: typeof import('node:url') = require('node:url');
const { Script }: typeof import('node:vm') = require('node:vm');

const source = fileURLToPath(new URL('cli/program.cjs', import.meta.url));
export const bytecodeFile = `${source}.bytecode`;
export const script = new Script(`(require, moduleUrl) => {${readFileSync(source, 'utf8')}\n}`, {
  filename: source,
  cachedData: existsSync(bytecodeFile) ? readFileSync(bytecodeFile) : undefined,
});
script.runInThisContext()(require, import.meta.url);
