import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Runs one of the installers beside this file, which work under `.stack/` or in `DPB_STACK_DIR`, and gives its folder. */
export async function installedBy(script: string, ...args: string[]): Promise<string> {
  const home = resolve(process.env.DPB_STACK_DIR || here('../../../.stack'));
  const { stdout } = await promisify(execFile)('python3', [here(script), home, ...args]);
  return stdout.trim();
}

/**
 * The `bin` folder of a Python environment that holds what `requirements/<name>.txt` pins, with the
 * dependencies in `requirements/locked/`. It is created on first use, under `.stack/` or in `DPB_STACK_DIR`.
 */
export async function pythonEnvironment(name: string): Promise<string> {
  try {
    return join(await installedBy('create_environment.py', name), 'bin');
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`Cannot set up the Python environment '${name}'. It needs python3, 3.11 or later.\n${reason}`);
  }
}
