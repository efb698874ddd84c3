import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { checkoutOf, compareText, digest, diskTree, lazy, unique } from '#core';
import { resolvePlugin } from '#integrations';

/** The build puts a digest of the package's sources here. */
declare const DPB_BUILD: string | undefined;

/** Run from its sources, the package cannot tell its code from another's. */
const ownDigest = lazy(() => (typeof DPB_BUILD === 'string' ? DPB_BUILD : randomUUID()));

/** The code that gives a verdict: this package, and the repo's plugins. */
export interface Code {
  /** The same in every clone. */
  readonly digest: string;
  /** False where a plugin changed after this process started, so that the process may be running something else. */
  readonly isLoaded: boolean;
  /** The plugins' files and folders, as absolute paths. */
  readonly pluginPaths: readonly string[];
}

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g;
const LOCK_FILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

function filesAt(location: string): string[] {
  const stats = statSync(location, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [location] : [];
  return readdirSync(location, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules' && name !== '__pycache__')
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap((entry) => {
      const child = path.join(location, entry.name);
      return entry.isSymbolicLink() && !statSync(child, { throwIfNoEntry: false })?.isFile() ? [] : filesAt(child);
    });
}

function withRelativeImports(entry: string): string[] {
  const files = new Set([entry]);
  for (const file of files) {
    for (const [, specifier = ''] of readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)) {
      try {
        files.add(createRequire(file).resolve(specifier));
      } catch {
        // It only looked like an import.
      }
    }
  }
  return [...files];
}

function packageDirOf(file: string): string {
  const folder = path.dirname(file);
  return folder === file || existsSync(path.join(folder, 'package.json')) ? folder : packageDirOf(folder);
}

/** A plugin may read templates beside its code, so its whole folder counts, unless that is the repo's root. */
function pathsOfPlugin(rootDir: string, specifier: string): string[] {
  let entry: string;
  try {
    entry = resolvePlugin(rootDir, specifier);
  } catch {
    return [];
  }
  const isInstalled = path.relative(rootDir, entry).split(path.sep).includes('node_modules');
  if (isInstalled) return [packageDirOf(entry)];
  const folder = path.dirname(entry);
  const files = withRelativeImports(entry);
  return folder === rootDir ? files : [folder, ...files.filter((file) => !file.startsWith(folder + path.sep))];
}

/** Node keeps a plugin as it first loaded it, and a file that is deleted or swapped leaves no ctime to tell by. */
const firstDigests = new Map<string, string>();

function pluginCode(rootDir: string, specifier: string): Code {
  const pluginPaths = pathsOfPlugin(realpathSync(rootDir), specifier);
  const files = pluginPaths.flatMap(filesAt);
  const current = digest(JSON.stringify(files.map((file) => [path.basename(file), digest(readFileSync(file))])));
  const key = `${rootDir} ${specifier}`;
  if (!firstDigests.has(key)) firstDigests.set(key, current);
  const isUntouched = files.every((file) => statSync(file).ctimeMs < performance.timeOrigin);
  return { digest: current, isLoaded: isUntouched && current === firstDigests.get(key), pluginPaths };
}

/** `specifiers` are the root file's `plugins`. */
export function codeOf(rootDir: string, specifiers: readonly string[]): Code {
  const plugins = specifiers.map((specifier) => pluginCode(rootDir, specifier));
  return {
    digest: digest(JSON.stringify([ownDigest(), ...plugins.map((plugin) => plugin.digest)])),
    isLoaded: plugins.every(({ isLoaded }) => isLoaded),
    pluginPaths: plugins.flatMap(({ pluginPaths }) => pluginPaths),
  };
}

/** A digest of this package with the Node and the libraries that it runs on. A cache holds for one only. */
export function installationOf(rootDir: string): string {
  const root = path.resolve(rootDir);
  const lockFiles = unique([root, checkoutOf(root) ?? root])
    .flatMap((folder) => LOCK_FILES.map((file) => diskTree(folder).read(file)))
    .filter(Buffer.isBuffer);
  return digest(JSON.stringify([ownDigest(), process.version, ...lockFiles.map(digest)]));
}
