import { ExactNumber, isValueList, isValueMap, type Value } from '../../syntax/yaml/value.js';
import { allowsType, formFor, type JsonSchema, memberSchema } from './json-schema.js';

function normalizeScalar(value: Value, schema: JsonSchema): Value {
  if (schema.type === 'string' && (typeof value === 'number' || value instanceof ExactNumber)) return String(value);
  if (schema.type === 'boolean' && typeof value === 'string') {
    if (/^(yes|on)$/i.test(value)) return true;
    if (/^(no|off)$/i.test(value)) return false;
  }
  return value instanceof ExactNumber && !allowsType(schema, 'number') ? Number(value.literal) : value;
}

/**
 * A copy of a value in the spelling that its schema expects: numbers as text where text is wanted, `yes` and `no`
 * as booleans, and no key that is empty. Free-form maps stay as they are.
 */
export function normalize(value: Value, anyForm: JsonSchema): Value {
  const schema = formFor(anyForm, value);
  const { items, properties, additionalProperties } = schema;
  if (isValueList(value)) return items ? value.map((item) => normalize(item, items)) : value;
  if (!isValueMap(value)) return normalizeScalar(value, schema);
  if (!properties && !additionalProperties) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, member]) => {
      const expected = memberSchema(schema, key);
      if (expected === undefined) return [[key, member]];
      return member === null && !allowsType(expected, 'null') ? [] : [[key, normalize(member, expected)]];
    }),
  );
}
