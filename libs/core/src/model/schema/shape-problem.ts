import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { chooseFrom, listed, quoted, suggest } from '../../syntax/text/wording.js';
import { isValueList, isValueMap, type Value } from '../../syntax/yaml/value.js';
import { FORMAT_RULES } from '../load/rules.js';
import type { FileKind, JsonSchema, SchemaError } from './json-schema.js';

/** The value that a schema error is about. */
export interface Culprit {
  readonly kind: FileKind;
  readonly path: readonly (string | number)[];
  readonly value: Value;
  /** The form that it was held against, and the schema with all forms. */
  readonly schema: JsonSchema;
  readonly allForms: JsonSchema;
  readonly parentSchema: JsonSchema;
  readonly at: Site;
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping',
  null: 'null',
};

const PRODUCT_WIDE_KEYS = ['orchestrator', 'publish', 'build_connection', 'run', 'contacts'];

function shown(value: Value): string {
  if (value === null) return 'empty';
  if (isValueList(value)) return 'a list';
  if (isValueMap(value)) return 'a mapping';
  return typeof value === 'string' ? quoted(value) : String(value);
}

function subject({ path }: Culprit): string {
  const key = path.findLast((step) => typeof step === 'string') ?? '';
  return typeof path.at(-1) === 'number' ? `an item of ${quoted(key)}` : quoted(key);
}

function unknownKey({ kind, path, schema, at }: Culprit, key: string): Problem {
  const where = at.child(key).keyPosition();
  const holdsSettings = (kind === 'port' && path.length === 0) || (kind === 'table' && path.join() === 'build');
  if (holdsSettings && PRODUCT_WIDE_KEYS.includes(key)) {
    const cause = `${quoted(key)} holds for a whole product`;
    return problem(FORMAT_RULES.settingMisplaced, where, cause, `move it to dataproduct.yaml or datapatchbay.yaml`);
  }
  const known = Object.keys(schema.properties ?? {});
  const fix = suggest(key, known, `remove it, or use one of: ${listed(known)}`);
  return problem(FORMAT_RULES.unknownKey, where, `unknown key ${quoted(key)}`, fix);
}

export function missingKey(mapping: Site, key: string, schema: JsonSchema): Problem {
  const about = schema.properties?.[key]?.description;
  const fix = about === undefined ? 'add it' : `add it. ${about.replace(/\.$/, '')}`;
  return problem(FORMAT_RULES.missingKey, mapping.valuePosition(), `missing key ${quoted(key)}`, fix);
}

/** For a rule's name, in the short or the long form, that the schema did not accept. */
function wrongRule(culprit: Culprit, name: string): Problem {
  const { path, allForms, parentSchema, at } = culprit;
  const longForm = path.at(-1) === 'rule' ? parentSchema : (allForms.then ?? allForms);
  const forms = new Map(longForm.allOf?.map(({ then }) => [String(then?.properties?.rule?.enum?.[0]), then]));
  const form = forms.get(name);
  if (form === undefined) {
    const place = path[0] === 'columns' ? 'column' : 'table';
    return problem(
      FORMAT_RULES.unknownRule,
      at,
      `${quoted(name)} is not a ${place} rule`,
      chooseFrom(name, forms.keys()),
    );
  }
  const keys = Object.keys(form.properties ?? {}).filter((key) => key !== 'rule' && key !== 'severity');
  const example = `{ rule: ${name}, ${keys.map((key) => `${key}: ...`).join(', ')} }`;
  return problem(FORMAT_RULES.invalidValue, at, `the rule ${quoted(name)} has no short form`, `write ${example}`);
}

function whatIsWrong({ value, schema }: Culprit, keyword: string): [fault: string, fix?: string] {
  if (schema.enum) return [`cannot be ${shown(value)}`, chooseFrom(String(value), new Set(schema.enum.map(String)))];
  if (keyword === 'minItems') return ['is an empty list', 'give at least one item'];
  if (keyword === 'pattern') return ['is blank', 'give it a value'];
  if (keyword === 'minimum') return [`cannot be ${shown(value)}`, `use ${schema.minimum} or more`];
  const wanted = [schema.type ?? []].flat().map((type) => TYPE_NAMES[type]);
  const found = `must be ${wanted.join(' or ')}, but is ${shown(value)}`;
  if (schema.type === 'string' && value !== null && !isValueList(value)) return [found, 'if it is text, quote it'];
  const bare = schema.type === 'integer' ? /^[1-9]\d*$/ : schema.type === 'boolean' ? /^(true|false)$/ : undefined;
  if (typeof value === 'string' && bare?.test(value)) return [found, 'remove the quotes'];
  return schema.type === 'array' && !isValueMap(value) ? [found, 'put it in [brackets]'] : [found];
}

export function shapeProblem({ keyword, params }: SchemaError, culprit: Culprit): Problem {
  const { kind, path, value, schema, at } = culprit;
  if (params.additionalProperty !== undefined) return unknownKey(culprit, params.additionalProperty);
  if (params.missingProperty !== undefined) return missingKey(at, params.missingProperty, schema);
  const namesRule = kind === 'table' && path.at(path.at(-1) === 'rule' ? -3 : -2) === 'rules';
  if (namesRule && typeof value === 'string') return wrongRule(culprit, value);
  const [fault, fix] = whatIsWrong(culprit, keyword);
  return problem(FORMAT_RULES.invalidValue, at, `${subject(culprit)} ${fault}`, fix);
}
