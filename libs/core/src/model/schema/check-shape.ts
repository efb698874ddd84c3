import { type Problem, problem, type Site, startOf } from '../../syntax/problems/problem.js';
import type { YamlDocument, YamlResult } from '../../syntax/yaml/parse.js';
import { ExactNumber, isValueList, type Scalar, type Value } from '../../syntax/yaml/value.js';
import { FORMAT_RULES } from '../load/rules.js';
import { schemas, validators } from './compiled.js';
import type { FileShapes } from './definitions.js';
import { type FileKind, formFor, memberSchema } from './json-schema.js';
import { normalize } from './normalize.js';
import { type Culprit, shapeProblem } from './shape-problem.js';

const FORMAT_VERSION = 1;

/** A file's content after its shape was checked: `undefined` where a key is absent, `null` where it was invalid. */
export type Checked<T> = T extends Scalar
  ? T
  : T extends readonly (infer Item)[]
    ? readonly (Checked<Item> | null)[]
    : string extends keyof T
      ? T
      : { readonly [K in keyof T]?: Checked<T[K]> | null };

export interface CheckedFile<K extends FileKind> {
  readonly data: Checked<FileShapes[K]>;
  readonly at: Site;
}

type Container = Record<string | number, Value>;

function findCulprit(kind: FileKind, top: Value, at: Site, pointer: string): Culprit & { readonly holder: Container } {
  const schema = schemas[kind];
  let found = { kind, path: [] as Culprit['path'], value: top, schema, allForms: schema, parentSchema: schema, at };
  let holder: Container = {};
  for (const escaped of pointer.split('/').slice(1)) {
    const key = isValueList(found.value) ? Number(escaped) : escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    holder = found.value as Container;
    const value = holder[key] ?? null;
    const allForms = memberSchema(found.schema, key) ?? {};
    const member = { path: [...found.path, key], value, schema: formFor(allForms, value), allForms };
    found = { kind, ...member, parentSchema: found.schema, at: found.at.child(key) };
  }
  return { ...found, holder };
}

/** Reports each schema error once, and blanks the invalid values of `data`. */
function reportAndBlank(kind: FileKind, data: Value, at: Site, problems: Problem[]): void {
  const validate = validators[kind];
  if (validate(data)) return;
  const invalid = new Map<string, ReturnType<typeof findCulprit>>();
  for (const error of validate.errors ?? []) {
    const { keyword, instancePath } = error;
    if (keyword === 'if' || invalid.has(instancePath)) continue;
    const culprit = findCulprit(kind, data, at, instancePath);
    // Where one is left, a number is allowed; the validator only does not know the class.
    if (culprit.value instanceof ExactNumber) continue;
    problems.push(shapeProblem(error, culprit));
    if (keyword !== 'required' && keyword !== 'additionalProperties') invalid.set(instancePath, culprit);
  }
  for (const { holder, path } of invalid.values()) holder[path.at(-1) ?? ''] = null;
}

function versionProblem({ value, at }: YamlDocument): { problem: Problem; readable: boolean } | undefined {
  const version = value.schema_version ?? undefined;
  if (version === undefined) {
    const cause = `missing key 'schema_version'`;
    return {
      problem: problem(
        FORMAT_RULES.schemaVersion,
        startOf(at.file),
        cause,
        `add \`schema_version: ${FORMAT_VERSION}\``,
      ),
      readable: true,
    };
  }
  const isScalar = typeof version !== 'object' || version instanceof ExactNumber;
  if (!isScalar || !(Number(String(version)) > FORMAT_VERSION)) return undefined;
  const cause = `schema_version ${version} is newer than this release knows (${FORMAT_VERSION})`;
  return {
    problem: problem(FORMAT_RULES.schemaVersion, at.child('schema_version'), cause, `upgrade datapatchbay`),
    readable: false,
  };
}

/**
 * Holds a parsed file against its schema and adds what is wrong to `problems`.
 * `prepare` may take out keys that the caller reports itself. Gives `undefined` for a file that cannot be used at all.
 */
export function checkShape<K extends FileKind>(
  kind: K,
  parsed: YamlResult,
  problems: Problem[],
  prepare: (document: YamlDocument) => YamlDocument['value'] = ({ value }) => value,
): CheckedFile<K> | undefined {
  if ('problem' in parsed) {
    problems.push(parsed.problem);
    return undefined;
  }
  const version = versionProblem(parsed);
  if (version) problems.push(version.problem);
  if (version?.readable === false) return undefined;
  let data: Value = version ? { ...prepare(parsed), schema_version: FORMAT_VERSION } : prepare(parsed);
  // Nearly every file is valid as it stands, and is spared the copy.
  if (parsed.hasExactNumbers || !validators[kind](data)) {
    data = normalize(data, schemas[kind]);
    reportAndBlank(kind, data, parsed.at, problems);
  }
  return { data: data as CheckedFile<K>['data'], at: parsed.at };
}
