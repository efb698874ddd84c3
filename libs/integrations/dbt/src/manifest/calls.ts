import { lineFinder } from '#core';
import { type JinjaCall, jinjaCalls, versionArgument } from '../jinja/calls.js';

export interface Call {
  readonly function: 'ref' | 'source';
  /** For `ref`, the model; for `source`, the source and its table. */
  readonly names: readonly string[];
}

function hasNames(written: JinjaCall, names: readonly string[]): boolean {
  const version = versionArgument(written);
  const given = written.arguments.filter((argument) => argument !== version);
  // A package may stand before the model.
  return names.every((name, index) => given.at(index - names.length)?.literal === name);
}

/** Where a model makes a call: outside SQL comments if it can be found there; the start if a macro hides it. */
export function findCall(text: string, call: Call): { line: number; column: number } {
  const found = jinjaCalls(text, [call.function]).filter((written) => hasNames(written, call.names));
  return lineFinder(text)((found.find(({ inSqlComment }) => !inSqlComment) ?? found[0])?.start ?? 0);
}
