import { type FileTree, type ValueMap, walkFiles } from '#core';
import { dbtReads, readText } from '../folders.js';
import { jinjaTags } from '../jinja/tags.js';
import schemaMacro from './generate_schema_name.sql';
import { pathsOf } from './project.js';

/** The text of `generate_schema_name.sql`. */
export const SCHEMA_MACRO: string = schemaMacro;

/** dbt dispatches the macro, so an adapter's or the default implementation overrides it too. */
const SCHEMA_MACRO_NAME = /^(?:\w+__)?generate_schema_name$/;

/** The macros that a file defines. A generic test `x` is the macro `test_x`. */
export function macroNames(text: string): string[] {
  return jinjaTags(text).flatMap((tag) => {
    const [, kind, name] = /^\{%[-+]?\s*(macro|test|materialization)\s+(\w+)/.exec(tag.text) ?? [];
    return name === undefined ? [] : [kind === 'macro' ? name : `${kind}_${name}`];
  });
}

/** Each macro in these folders, with the text of its file. */
export function macrosIn(files: FileTree, folders: readonly string[]): Map<string, string> {
  const texts = folders
    .flatMap((folder) => walkFiles(files, folder))
    .filter((file) => dbtReads(file, 'sql'))
    .map((file) => readText(files, file) ?? '');
  return new Map(texts.flatMap((text) => macroNames(text).map((name) => [name, text] as const)));
}

/** Where a new macro goes. */
export function macroFolder(keys: ValueMap): string {
  return pathsOf(keys, 'macro')[0] ?? 'macros';
}

/** The file in which to save `SCHEMA_MACRO`; `undefined` where the project has such a macro. */
export function missingSchemaMacro(files: FileTree, keys: ValueMap): string | undefined {
  const hasOne = [...macrosIn(files, pathsOf(keys, 'macro')).keys()].some((name) => SCHEMA_MACRO_NAME.test(name));
  return hasOne ? undefined : `${macroFolder(keys)}/generate_schema_name.sql`;
}
