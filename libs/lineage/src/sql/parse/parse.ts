import { quoted, type SqlDialect } from '#core';
import { UNKNOWN_VALUE } from '../names.js';
import { Unreadable } from '../unreadable.js';
import type { Query } from './ast.js';
import { mayBacktrackLong } from './backtracking.js';
import { respell } from './respell.js';
import { type ParseResult, runParser } from './sqlparser.js';
import { type Token, tokensOf } from './tokens.js';

export interface ParsedQuery {
  readonly query: Query;
  /** By the column that the tree's spans give. Names and literals are read from here, and never from the tree. */
  readonly tokens: ReadonlyMap<number, Token>;
}

export const MAX_SQL_LENGTH = 1_000_000;
const MAX_TOKENS = 150_000;

function checkedTokens(sql: string, dialect: SqlDialect): Token[] {
  if (sql.length > MAX_SQL_LENGTH) throw new Unreadable('the SQL is longer than a million characters');
  const tokens = tokensOf(sql, dialect);
  if (tokens.length > MAX_TOKENS) throw new Unreadable('the SQL has more than 150,000 words and symbols');
  const gap = tokens.find(({ kind, value }) => kind !== 'string' && value.includes(UNKNOWN_VALUE));
  if (gap) throw new Unreadable('a part of the SQL is known only when dbt runs', gap.offset);
  return tokens;
}

/** Throws `Unreadable` unless the text is one query. */
export function parseQuery(sql: string, dialect: SqlDialect): ParsedQuery {
  const written = checkedTokens(sql, dialect);
  const { text, tokens } = respell(written, dialect);
  const mayBeSlow = mayBacktrackLong(written);
  let furthest = 0;
  for (const grammar of dialect.grammars) {
    const result: ParseResult = runParser(grammar, text, mayBeSlow);
    if ('statements' in result) {
      const [statement, another] = result.statements as { Query?: Query }[];
      if (!statement?.Query || another) throw new Unreadable('the SQL is not a single query');
      return { query: statement.Query, tokens };
    }
    if (result.failure === 'depth') throw new Unreadable('the SQL is nested too deeply');
    if (result.failure === 'time') throw new Unreadable('the SQL takes too long to parse');
    furthest = Math.max(furthest, result.column ?? 0);
  }
  const token = [...tokens].findLast(([column]) => column <= furthest)?.[1];
  const place = token ? ` at ${quoted(sql.slice(token.offset, token.end))}` : '';
  throw new Unreadable(`the SQL could not be parsed${place}`, token?.offset);
}
