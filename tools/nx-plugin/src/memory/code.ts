import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { compareText, diskTree } from '#core';
import { resolvePlugin } from '#integrations';
import { digest, digestOfJson } from '../digest.js';

/** The code that gives a verdict: this package, and the repo's plugins. */
export interface Code {
  /** The same in every clone. */
  readonly digest: string;
  /** False where a file changed after this process started, so that it may be running something else. */
  readonly isLoaded: boolean;
  /** The plugins' files and folders, as absolute paths. */
  readonly pluginPaths: readonly string[];
}

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g;

/** The folder of the built entry points. */
export function distDir(): string {
  return path.dirname(createRequire(import.meta.url).resolve('datapatchbay/nx'));
}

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

function ownFiles(): string[] {
  const dist = distDir();
  const entryPoints = readdirSync(dist).filter((name) => /\.c?js$/.test(name));
  return [...entryPoints.sort(compareText), 'chunks'].flatMap((name) => filesAt(path.join(dist, name)));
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

function codeIn(files: readonly string[]): Omit<Code, 'pluginPaths'> {
  return {
    digest: digestOfJson(files.map((file) => [path.basename(file), digest(readFileSync(file))])),
    isLoaded: files.every((file) => statSync(file).ctimeMs < performance.timeOrigin),
  };
}

export function ownCode(): Code {
  return { ...codeIn(ownFiles()), pluginPaths: [] };
}

/** Node keeps a plugin as it first loaded it, and a file that is deleted or swapped leaves no ctime to tell by. */
const firstDigests = new Map<string, string>();

function pluginCode(rootDir: string, specifier: string): Code {
  const pluginPaths = pathsOfPlugin(realpathSync(rootDir), specifier);
  const code = codeIn(pluginPaths.flatMap(filesAt));
  const key = `${rootDir} ${specifier}`;
  if (!firstDigests.has(key)) firstDigests.set(key, code.digest);
  return { ...code, isLoaded: code.isLoaded && code.digest === firstDigests.get(key), pluginPaths };
}

export function withPlugins(own: Code, rootDir: string, specifiers: readonly string[]): Code {
  const parts = [own, ...specifiers.map((specifier) => pluginCode(rootDir, specifier))];
  return {
    digest: digestOfJson(parts.map((part) => part.digest)),
    isLoaded: parts.every(({ isLoaded }) => isLoaded),
    pluginPaths: parts.flatMap(({ pluginPaths }) => pluginPaths),
  };
}

const LOCK_FILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

/** A digest of the code with the Node and the libraries that it runs on. What is remembered holds for one only. */
export function installationOf(code: Code, rootDir: string): string {
  const files = diskTree(rootDir);
  const lockFiles = LOCK_FILES.map((file) => files.read(file)).filter(Buffer.isBuffer);
  return digestOfJson([code.digest, process.version, lockFiles.map(digest)]);
}
