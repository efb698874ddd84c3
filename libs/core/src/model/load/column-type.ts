const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

/** A type is pasted into SQL as written, so it must not be able to end or swallow what surrounds it. */
export function columnTypeFault(type: string): string | undefined {
  if (/^[\w ]+(\([\d, ]*\))?$/.test(type)) return undefined;
  if (type.includes(';')) return 'a semicolon';
  if (/--|\/\*|\*\//.test(type)) return 'a comment';
  const unquoted = type.replace(/'[^']*'|"[^"]*"/g, '');
  if (/['"]|\$\w*\$/.test(unquoted)) return 'an unbalanced quote';
  // A full stop belongs between a schema and a type, or in a number.
  if (/(?<![\w"])\.|\.(?![\w"])/.test(type.replace(/'[^']*'|(?<=")[^"]*(?=")/g, ''))) return 'a stray full stop';
  const foreign = [...unquoted].find((character) => character.normalize('NFKC') !== character);
  if (foreign !== undefined) return `the character '${foreign}', which only looks like '${foreign.normalize('NFKC')}'`;
  const expected: string[] = [];
  for (const character of unquoted) {
    const closer = CLOSERS[character];
    if (closer !== undefined) expected.push(closer);
    else if (')]}'.includes(character) && expected.pop() !== character) return 'an unbalanced bracket';
  }
  return expected.length > 0 ? 'an unbalanced bracket' : undefined;
}
