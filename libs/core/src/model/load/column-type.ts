const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

/** A type is pasted into SQL as written, so it must not be able to end or swallow what surrounds it. */
export function columnTypeFault(type: string): string | undefined {
  if (/^[\w ]+$/.test(type)) return undefined;
  if (type.includes(';')) return 'a semicolon';
  if (/--|\/\*|\*\//.test(type)) return 'a comment';
  const unquoted = type.replace(/'[^']*'|"[^"]*"/g, '');
  if (/['"]|\$\w*\$/.test(unquoted)) return 'an unbalanced quote';
  const expected: string[] = [];
  for (const character of unquoted) {
    const closer = CLOSERS[character];
    if (closer !== undefined) expected.push(closer);
    else if (')]}'.includes(character) && expected.pop() !== character) return 'an unbalanced bracket';
  }
  return expected.length > 0 ? 'an unbalanced bracket' : undefined;
}
