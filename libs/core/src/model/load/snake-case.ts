export function inSnakeCase(name: string): string {
  const words = name.replace(/([a-z0-9])([A-Z])/g, '$1_$2').toLowerCase();
  return words.trim().replace(/[\s.-]+/g, '_');
}

/** Whether a mention names one of `names`, or will once an enforced `snake-case` has had that renamed. */
export function isAmong(mention: string, names: ReadonlySet<string>, snakeCaseEnforced: boolean): boolean {
  return names.has(mention) || (snakeCaseEnforced && [...names].some((name) => inSnakeCase(name) === mention));
}
