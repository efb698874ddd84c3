export function inSnakeCase(name: string): string {
  const words = name.replace(/([a-z0-9])([A-Z])/g, '$1_$2').toLowerCase();
  return words.trim().replace(/[\s.-]+/g, '_');
}

/** Whether a mention names one of `names`, or will once that is put in snake_case, which is a problem of its own. */
export function isAmong(mention: string, names: ReadonlySet<string>): boolean {
  return names.has(mention) || [...names].some((name) => inSnakeCase(name) === mention);
}
