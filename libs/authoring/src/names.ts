/** The nearest snake_case name to any text. */
export function asName(text: string): string {
  const words = text.toLowerCase().match(/[a-z0-9_]+/g) ?? [];
  const name = words.join('_');
  return /^[a-z]/.test(name) ? name : `x${name}`;
}
