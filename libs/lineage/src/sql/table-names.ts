import type { SqlDialect } from '#core';
import { syntaxOf, type Token, tokensOf } from './parse/tokens.js';
import type { TableName } from './types.js';

const words = (text: string): ReadonlySet<string> => new Set(text.split(' '));

const BEFORE_TABLE = words(
  'from join table view update into using truncate copy pivot unpivot pivot_wider pivot_longer describe summarize',
);
const AFTER_TABLES = words('select where group having qualify window order limit set values returning with ;');
const MODIFIERS = words('only lateral if not exists');

function isName(token: Token | undefined): token is Token {
  return token?.kind === 'word' || token?.kind === 'quoted';
}

function dottedName(tokens: readonly Token[], start: number): string[] {
  const parts: string[] = [];
  for (let at = start; ; at += 2) {
    const token = tokens[at];
    if (!isName(token)) return parts;
    parts.push(token.value);
    if (syntaxOf(tokens[at + 1]) !== '.') return parts;
  }
}

/** Every name that stands where a table may, found without a parser. Names that `WITH` defines are left out. */
export function tableNames(sql: string, dialect: SqlDialect): TableName[] {
  const tokens = tokensOf(sql, dialect);
  const names: TableName[] = [];
  const defined = new Set<string>();
  /** For each open bracket, whether a comma in it is followed by a table. */
  const listsTables = [false];
  let expectsTable = false;
  tokens.forEach((token, at) => {
    const previous = syntaxOf(tokens[at - 1]);
    const syntax = previous === '.' ? '' : syntaxOf(token);
    const next = syntaxOf(tokens[at + 1]);
    const expected = expectsTable;
    expectsTable = false;
    if (isName(token) && next === 'as' && syntaxOf(tokens[at + 2]) === '(') defined.add(token.value);
    if (syntax === '(' || syntax === '[') {
      expectsTable = expected && previous !== 'using';
      listsTables.push(expectsTable);
    } else if (syntax === ')' || syntax === ']') listsTables.length = Math.max(1, listsTables.length - 1);
    else if (AFTER_TABLES.has(syntax) && next !== 'ordinality') listsTables[listsTables.length - 1] = false;
    else if (BEFORE_TABLE.has(syntax) && previous !== 'distinct') {
      listsTables[listsTables.length - 1] = true;
      expectsTable = true;
    } else if (syntax === ',') expectsTable = listsTables.at(-1) === true;
    else if (MODIFIERS.has(syntax) || syntax === ':' || next === ':') expectsTable = expected;
    else if (expected && isName(token)) names.push({ name: dottedName(tokens, at).slice(-3), offset: token.offset });
  });
  return names.filter(({ name }) => name.length > 1 || !defined.has(name.join()));
}
