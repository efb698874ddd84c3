import { CORE_SCHEMA, defineScalarTag, mapTag, mergeTag, NOT_RESOLVED, type Schema } from 'js-yaml';
import { ExactNumber } from './value.js';

// A leading zero, as in 01067, makes it text.
const DECIMAL = /^([-+]?)(?=\.?\d)(0|[1-9]\d*)?(\.\d*)?([eE][-+]?\d+)?$/;
const OTHER_BASE = /^0(?:x[0-9a-fA-F]+|o[0-7]+)$/;
const INFINITY = /^[-+]?\.(?:inf|Inf|INF)$/;
const NOT_A_NUMBER = /^\.(?:nan|NaN|NAN)$/;

function literalOf(text: string): string | undefined {
  const decimal = DECIMAL.exec(text);
  if (decimal) {
    const [, sign, whole = '0', fraction = '', exponent = ''] = decimal;
    return `${sign === '-' ? '-' : ''}${whole}${fraction === '.' ? '.0' : fraction}${exponent}`;
  }
  if (OTHER_BASE.test(text)) return BigInt(text).toString();
  if (INFINITY.test(text)) return text.startsWith('-') ? '-Infinity' : 'Infinity';
  return NOT_A_NUMBER.test(text) ? 'NaN' : undefined;
}

/** YAML 1.2 with merge keys, in which no number loses a digit or its spelling. */
export function yamlSchema(onExactNumber: () => void): Schema {
  const resolve = (text: string): number | ExactNumber | typeof NOT_RESOLVED => {
    const literal = literalOf(text);
    if (literal === undefined) return NOT_RESOLVED;
    const number = Number(literal);
    if (String(number) === text && Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
    onExactNumber();
    return new ExactNumber(text, literal);
  };
  const numberTags = ['int', 'float'].map((name) =>
    defineScalarTag(`tag:yaml.org,2002:${name}`, {
      implicit: true,
      implicitFirstChars: [...'0123456789+-.'],
      resolve,
      identify: () => false,
    }),
  );
  const asKey = (key: unknown): unknown => (key instanceof ExactNumber ? key.text : key);
  const mapWithNumberKeys: typeof mapTag = {
    ...mapTag,
    has: (map, key) => mapTag.has(map, asKey(key)),
    addPair: (map, key, value) => mapTag.addPair(map, asKey(key), value),
  };
  return CORE_SCHEMA.withTags(numberTags, mapWithNumberKeys, mergeTag);
}
