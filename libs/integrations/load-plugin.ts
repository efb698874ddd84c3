import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { errorCode, escapes, messageOf, normalizePath } from '#core';

/** `require` loads ES modules, but does not find the entry of a package that only has an `import` condition. */
function importOnlyEntry(require: NodeJS.Require, name: string): string | undefined {
  const folder = require.resolve
    .paths(name)
    ?.map((modules) => path.join(modules, name))
    .find(existsSync);
  if (folder === undefined) return undefined;
  let entry = require(path.join(folder, 'package.json')).exports;
  while (entry && typeof entry === 'object') entry = entry['.'] ?? entry.node ?? entry.import ?? entry.default;
  return typeof entry === 'string' ? path.join(folder, entry) : undefined;
}

function requireFrom(rootDir: string): NodeJS.Require {
  return createRequire(path.resolve(rootDir, 'package.json'));
}

/** The file that an entry of `plugins` stands for: a path in the repo, or else an installed package. */
export function resolvePlugin(rootDir: string, specifier: string): string {
  if (escapes(normalizePath(specifier))) throw new Error('it is outside the repo');
  const require = requireFrom(rootDir);
  const inRepo = path.resolve(rootDir, specifier);
  try {
    return require.resolve(specifier.startsWith('.') || existsSync(inRepo) ? inRepo : specifier);
  } catch (cause) {
    if (errorCode(cause) === 'MODULE_NOT_FOUND') throw new Error('there is no such package or file');
    const entry =
      errorCode(cause) === 'ERR_PACKAGE_PATH_NOT_EXPORTED' ? importOnlyEntry(require, specifier) : undefined;
    if (entry === undefined) throw cause;
    return entry;
  }
}

export function loadPlugin(rootDir: string, specifier: string): unknown {
  try {
    const exported: { default?: unknown } | undefined = requireFrom(rootDir)(resolvePlugin(rootDir, specifier));
    return exported?.default ?? exported;
  } catch (cause) {
    if (!/^(Cannot use import statement|Unexpected token 'export')/.test(messageOf(cause))) throw cause;
    throw new Error('it is an ES module, but its package.json says CommonJS, so its name must end in .mjs');
  }
}
