import { ExactNumber, isValueList, isValueMap, type Scalar, type Value, type ValueMap } from '#core';

// Validation renders every properties file to compare it, and a general YAML library is too slow for that.

const PLAIN = /^[A-Za-z_][\w .,;'()/-]*(?<! )$/;
const YAML_1_1_WORD = /^(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i;
/** What JSON leaves as it is, but YAML 1.1 refuses or takes for a line break. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
const LONGEST_SIMPLE_KEY = 1000;
const NOT_FINITE = new Map([
  ['Infinity', '.inf'],
  ['-Infinity', '-.inf'],
  ['NaN', '.nan'],
]);

function yamlText(text: string): string {
  if (PLAIN.test(text) && !YAML_1_1_WORD.test(text)) return text;
  return JSON.stringify(text).replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** YAML 1.1 reads an exponent only after a decimal point, and only with a sign. */
function yamlNumber(literal: string): string {
  const [digits = '', exponent] = literal.split(/e/i);
  if (exponent === undefined) return NOT_FINITE.get(literal) ?? literal;
  return `${digits}${digits.includes('.') ? '' : '.0'}e${/^[-+]/.test(exponent) ? '' : '+'}${exponent}`;
}

function yamlScalar(value: Scalar | null): string {
  if (typeof value === 'string') return yamlText(value);
  if (value instanceof ExactNumber) return yamlNumber(value.literal);
  return typeof value === 'number' ? yamlNumber(String(value)) : String(value);
}

/** The lines of a map or list; `lead` stands before the first, and `indent` before the others. */
function block(value: ValueMap | readonly Value[], lead: string, indent: string): string {
  const deeper = `${indent}  `;
  let text = '';
  if (isValueList(value)) {
    for (const item of value) {
      const dash = `${text === '' ? lead : indent}- `;
      text += (isValueList(item) || isValueMap(item) ? block(item, dash, deeper) : '') || `${dash}${inline(item)}\n`;
    }
    return text;
  }
  for (const key of Object.keys(value)) {
    const item = value[key] ?? null;
    const name = yamlText(key);
    const lines = isValueList(item) || isValueMap(item) ? block(item, deeper, deeper) : '';
    text += text === '' ? lead : indent;
    text += name.length > LONGEST_SIMPLE_KEY ? `? ${name}\n${indent}` : name;
    text += lines === '' ? `: ${inline(item)}\n` : `:\n${lines}`;
  }
  return text;
}

/** A scalar, or an empty map or list. */
function inline(value: Value): string {
  if (isValueList(value)) return '[]';
  return isValueMap(value) ? '{}' : yamlScalar(value);
}

/** Block YAML that means the same in version 1.1, which dbt reads, as in 1.2. */
export function toYaml(document: ValueMap): string {
  return block(document, '', '') || '{}\n';
}
