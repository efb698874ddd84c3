import type { FileTree, ValueMap } from '#core';
import { dbtFilesIn, dbtReads, readText } from '../folders.js';
import { jinjaTags } from '../jinja/tags.js';
import { pathsOf } from './project.js';

export interface Macro {
  readonly name: string;
  /** The names of the functions and macros that its body calls. */
  readonly calls: string[];
}

interface MacroFile {
  readonly path: string;
  readonly text: string;
}

const STRING_OR_CALL = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|(\w+)\s*\(/gs;

/** The macros that a file defines. A generic test `x` is the macro `test_x`. */
export function macrosOf(text: string): Macro[] {
  const macros: Macro[] = [];
  let open: Macro | undefined;
  for (const tag of jinjaTags(text)) {
    const [, end, kind, name] = /^\{%[-+]?\s*(end)?(macro|test|materialization)\b\s*(\w*)/.exec(tag.text) ?? [];
    if (kind === undefined)
      open?.calls.push(...[...tag.text.matchAll(STRING_OR_CALL)].flatMap(([, call]) => call ?? []));
    else {
      open = end || !name ? undefined : { name: kind === 'macro' ? name : `${kind}_${name}`, calls: [] };
      if (open) macros.push(open);
    }
  }
  return macros;
}

export function macroNames(text: string): string[] {
  return macrosOf(text).map(({ name }) => name);
}

export function macroFiles(files: FileTree, folders: readonly string[]): MacroFile[] {
  return folders
    .flatMap((folder) => dbtFilesIn(files, folder))
    .filter((path) => dbtReads(path, 'sql'))
    .map((path) => ({ path, text: readText(files, path) ?? '' }));
}

/** Each macro in these folders, with the text of its file. */
export function macrosIn(files: FileTree, folders: readonly string[]): Map<string, string> {
  return new Map(
    macroFiles(files, folders).flatMap(({ text }) => macroNames(text).map((name) => [name, text] as const)),
  );
}

/** Where a new macro goes. */
export function macroFolder(keys: ValueMap): string {
  return pathsOf(keys, 'macro')[0] ?? 'macros';
}
