import { isValueList, isValueMap, type Severity, type Value, type ValueMap } from '#core';
import { filled } from '../yaml-text.js';
import { hasJinja, isOff, listOf, mapOf } from './values.js';

/** A generic test, whichever syntax it was written in. */
export interface DataTest {
  readonly test: string;
  readonly arguments: ValueMap;
  readonly config: ValueMap;
  /** Its `name` and `description`. */
  readonly labels: ValueMap;
}

const CONFIG_KEYS = [
  'severity',
  'tags',
  'enabled',
  'where',
  'limit',
  'warn_if',
  'error_if',
  'fail_calc',
  'store_failures',
  'store_failures_as',
  'meta',
  'database',
  'schema',
  'alias',
];
const SEVERITIES: Readonly<Record<string, Severity>> = { error: 'error', warn: 'warning' };

export function dataTestOf(written: Value): DataTest {
  const { test_name: testName, ...others } = isValueMap(written) ? written : { test_name: written };
  const [test = '', body] = testName === undefined ? (Object.entries(others)[0] ?? []) : [String(testName), others];
  // The old syntax has arguments and config side by side.
  const { arguments: given, config, name, description, ...loose } = mapOf(body);
  const looseOnes = (areConfig: boolean): ValueMap =>
    Object.fromEntries(Object.entries(loose).filter(([key]) => CONFIG_KEYS.includes(key) === areConfig));
  return {
    test,
    arguments: { ...looseOnes(false), ...mapOf(given) },
    config: { ...looseOnes(true), ...mapOf(config) },
    labels: filled({ name, description }),
  };
}

export function dataTestsOf({ tests, data_tests: dataTests }: ValueMap): DataTest[] {
  return [...listOf(tests), ...listOf(dataTests)].map(dataTestOf);
}

/** In today's syntax. */
export function asProperties({ test, arguments: given, config, labels }: DataTest): Value {
  const body = filled({ ...labels, arguments: given, config });
  return Object.keys(body).length === 0 ? test : { [test]: body };
}

/** dbt pastes a value between apostrophes, or with `quote: false` as SQL. A rule holds the value itself. */
function acceptedValues({ values, quote, ...others }: ValueMap): Value[] | undefined {
  if (!isValueList(values) || values.length === 0 || Object.keys(others).length > 0) return undefined;
  const isPlain = (value: Value): boolean =>
    typeof value === 'string'
      ? !isOff(quote) && !hasJinja(value)
      : !(value === null || isValueList(value) || isValueMap(value));
  return values.every(isPlain)
    ? values.map((value) => (typeof value === 'string' ? value.replaceAll("''", "'") : value))
    : undefined;
}

/** The column rule that means exactly what a test does, if there is one. */
export function asRule({ test, arguments: given, config, labels }: DataTest, cascaded: Severity): Value | undefined {
  const { severity: written = 'error', ...otherConfig } = config;
  const severity = SEVERITIES[String(written).toLowerCase()];
  if (severity === undefined || Object.keys({ ...otherConfig, ...labels }).length > 0) return undefined;
  const stated: ValueMap = severity === cascaded ? {} : { severity };
  if (test === 'accepted_values') {
    const values = acceptedValues(given);
    return values && { rule: test, values, ...stated };
  }
  if ((test !== 'not_null' && test !== 'unique') || Object.keys(given).length > 0) return undefined;
  return severity === cascaded ? test : { rule: test, ...stated };
}

/** A value of a test's arguments or config as a Jinja expression. dbt renders each text, and evaluates a bare call. */
function expression(value: Value): string {
  if (value === null) return 'none';
  if (isValueList(value)) return `[${value.map(expression).join(', ')}]`;
  if (isValueMap(value))
    return `{${Object.entries(value)
      .map(([key, item]) => `${JSON.stringify(key)}: ${expression(item)}`)
      .join(', ')}}`;
  if (typeof value !== 'string') return String(value);
  const call = /^\s*(?:\{\{)?\s*((?:ref|source|var|env_var)\s*\([^{}]*\))\s*(?:\}\})?\s*$/.exec(value)?.[1];
  return call ?? (hasJinja(value) ? `render(${JSON.stringify(value)})` : JSON.stringify(value));
}

/** The SQL of a singular test that does the same. `subject` is the call that gives the tested relation. */
export function asSingularTest({ test, arguments: given, config }: DataTest, subject: string, column?: string): string {
  const keywords = (map: ValueMap): string[] =>
    Object.entries(map).map(([key, value]) => `${key}=${expression(value)}`);
  const { where, ...settings } = config;
  const rows = where ? `"(select * from " ~ ${subject} ~ " where " ~ ${expression(where)} ~ ") dbt_subquery"` : subject;
  const all = [`model=${rows}`, ...keywords({ ...(column !== undefined && { column_name: column }), ...given })];
  const head = Object.keys(settings).length > 0 ? `{{ config(${keywords(settings).join(', ')}) }}\n` : '';
  return `${head}{{ ${test.replace(/\w+$/, 'test_$&')}(${all.join(', ')}) }}\n`;
}
