import { readFileSync } from 'node:fs';
import path from 'node:path';

/** The files in which users name projects of their own. */
export const USER_PROJECT_FILES = ['project.json', 'package.json'];

function nameGivenIn(rootDir: string, file: string): string | undefined {
  let text: string;
  try {
    text = readFileSync(path.join(rootDir, file), 'utf8');
  } catch {
    return undefined;
  }
  const isPackage = path.posix.basename(file) === 'package.json';
  let given: { name?: string; nx?: { name?: string } } | undefined;
  try {
    given = JSON.parse(text);
  } catch {
    // Nx allows comments in these files.
    given = { name: /"name"\s*:\s*"([^"]*)"/.exec(text)?.[1] };
  }
  if (!isPackage) return given?.name ?? path.posix.basename(path.posix.dirname(file));
  // The root package is a project only where it asks to be.
  return file === 'package.json' && given?.nx === undefined ? undefined : (given?.nx?.name ?? given?.name);
}

export type Namer = (platform: string, root: string, wanted: string) => string;

/**
 * Hands out project names. Two projects of one name would kill the graph, so a name that a user's project has
 * elsewhere, or that was handed out before, gets a prefix: the platform's folder, or else `dpb`.
 */
export function projectNamer(rootDir: string, userFiles: readonly string[]): Namer {
  const rootOf = new Map(userFiles.map((file) => [nameGivenIn(rootDir, file), path.posix.dirname(file)]));
  return (platform, root, wanted) => {
    const prefix = platform === '.' ? 'dpb' : (platform.match(/\w+/g) ?? []).join('-');
    let name = wanted;
    while ((rootOf.get(name) ?? root) !== root) name = `${prefix}-${name}`;
    rootOf.set(name, root);
    return name;
  };
}
