import { type JinjaCall, jinjaCalls, versionArgument } from '../jinja/calls.js';

export interface Call {
  readonly function: 'ref' | 'source';
  /** For `ref`, the model; for `source`, the source and its table. */
  readonly names: readonly string[];
  readonly package?: string;
  readonly version?: string;
  /** The node that dbt took a `ref` to mean. */
  readonly key?: string;
}

export interface WrittenCall extends Call {
  readonly at: number;
  readonly inSqlComment: boolean;
}

function literalCall(written: JinjaCall): WrittenCall[] {
  const version = versionArgument(written);
  const given = written.arguments.filter((argument) => argument !== version);
  const ordered = given[0]?.keyword === 'table_name' ? given.toReversed() : given;
  const names = ordered.flatMap(({ literal }) => literal ?? []);
  if (names.length !== given.length || names.length === 0 || names.length > 2) return [];
  const place = { at: written.start, inSqlComment: written.inSqlComment };
  if (written.name === 'source') return names.length === 2 ? [{ function: 'source', names, ...place }] : [];
  const [inPackage, number] = [names.at(-2), version && /^\d+$/.exec(version.literal ?? version.code)?.[0]];
  const options = { ...(inPackage !== undefined && { package: inPackage }), ...(number && { version: number }) };
  return [{ function: 'ref', names: names.slice(-1), ...options, ...place }];
}

/** The calls of `ref()` and `source()` whose names are written out, whether or not a run would reach them. */
export function literalCalls(text: string): WrittenCall[] {
  return jinjaCalls(text, ['ref', 'source']).flatMap(literalCall);
}

export function callText(call: Call): string {
  return `${call.function}(${call.names.join(', ')})`;
}
