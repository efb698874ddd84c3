import { ExactNumber, type Scalar } from '../../syntax/yaml/value.js';

export function sqlIdentifier(...parts: readonly string[]): string {
  return parts.map((part) => `"${part.replaceAll('"', '""')}"`).join('.');
}

/** Standard SQL, in which a backslash means nothing. */
export function sqlLiteral(value: Scalar): string {
  if (typeof value === 'string') return `'${value.replaceAll("'", "''")}'`;
  if (!(value instanceof ExactNumber)) return String(value);
  return /\d/.test(value.literal) ? value.literal : `'${value.literal}'`;
}
