import { quoted, type SqlDialect, unique } from '#core';
import { UNKNOWN_VALUE } from '../names.js';
import { Unreadable } from '../unreadable.js';
import type { Query, SelectItem } from './ast.js';
import { mayBacktrackLong } from './backtracking.js';
import { piecesOf, STAND_IN } from './pieces.js';
import { type Respelled, respell } from './respell.js';
import { runParser } from './sqlparser.js';
import { type Token, tokensOf } from './tokens.js';

export interface Parsed<T> {
  readonly tree: T;
  /** By the column that the tree's spans give. Names and literals are read from here, and never from the tree. */
  tokenAt(column: number): Token | undefined;
}

export interface ParsedQuery extends Parsed<Query> {
  /** The items for which the first one in the tree stands, by the `select` of their list. */
  readonly firstItems: ReadonlyMap<Token | undefined, readonly Parsed<SelectItem>[]>;
}

export const MAX_SQL_LENGTH = 1_000_000;
const MAX_TOKENS = 150_000;
const KEPT = { queries: 32, frames: 16, items: 5000 };

function checkedTokens(sql: string, dialect: SqlDialect): Token[] {
  if (sql.length > MAX_SQL_LENGTH) throw new Unreadable('the SQL is longer than a million characters');
  const tokens = tokensOf(sql, dialect);
  if (tokens.length > MAX_TOKENS) throw new Unreadable('the SQL has more than 150,000 words and symbols');
  const gap = tokens.find(({ kind, value }) => kind !== 'string' && value.includes(UNKNOWN_VALUE));
  if (gap) throw new Unreadable('a part of the SQL is known only when dbt runs', gap.offset);
  return tokens;
}

/** The tree, or the column at which the grammar refuses the text. */
function treeOf(grammar: string, text: string, mayBeSlow: boolean): Query | number {
  // The parser drops all that follows a stray `end`. Only a statement after the query shows that it read to the last word.
  const result = runParser(grammar, `${text} ; commit`, mayBeSlow);
  if ('statements' in result) {
    const [statement, last, another] = result.statements as { Query?: Query; Commit?: unknown }[];
    if (statement?.Query && !last) return text.lastIndexOf(' end') + 2;
    if (!statement?.Query || !last?.Commit || another) throw new Unreadable('the SQL is not a single query');
    return statement.Query;
  }
  if (result.failure === 'depth') throw new Unreadable('the SQL is nested too deeply');
  if (result.failure === 'time') throw new Unreadable('the SQL takes too long to parse');
  return result.column ?? 0;
}

/**
 * Parsing is slow. But most of a model is select lists, whose items have few forms once they are
 * respelled, and the branches of a model differ little. So each form is parsed once.
 */
export class QueryParser {
  readonly #queries = new Map<string, ParsedQuery>();
  readonly #frames = new Map<string, Query | number>();
  /** `start` is where the item stood in the text that was parsed. */
  readonly #items = new Map<string, { readonly tree: SelectItem; readonly start: number }>();

  constructor(readonly dialect: SqlDialect) {}

  /** Throws `Unreadable` unless the text is one query. */
  parse(sql: string): ParsedQuery {
    if (this.#queries.size >= KEPT.queries) this.#queries.clear();
    const parsed = this.#queries.get(sql) ?? this.#parseAnew(sql);
    this.#queries.set(sql, parsed);
    return parsed;
  }

  #parseAnew(sql: string): ParsedQuery {
    const written = checkedTokens(sql, this.dialect);
    const respelled = respell(written, this.dialect);
    const mayBeSlow = mayBacktrackLong(written);
    return this.#inPieces(respelled, mayBeSlow) ?? this.#whole(sql, respelled, mayBeSlow);
  }

  #inPieces({ text, tokens }: Respelled, mayBeSlow: boolean): ParsedQuery | undefined {
    const [grammar = ''] = this.dialect.grammars;
    const { frame, items } = piecesOf(text);
    if (this.#frames.size >= KEPT.frames) this.#frames.clear();
    if (this.#items.size >= KEPT.items) this.#items.clear();
    const frameText = frame.map((piece) => piece.text).join('');
    const tree = this.#frames.get(frameText) ?? treeOf(grammar, frameText, mayBeSlow);
    this.#frames.set(frameText, tree);
    if (typeof tree === 'number') return undefined;
    this.#learn(grammar, unique(items.map((item) => item.text).filter((item) => !this.#items.has(item))), mayBeSlow);

    const firstItems = new Map<Token | undefined, Parsed<SelectItem>[]>();
    for (const { text: itemText, start, select } of items) {
      const form = this.#items.get(itemText);
      if (form === undefined) return undefined;
      const list = firstItems.get(tokens[select]) ?? [];
      list.push({
        tree: form.tree,
        tokenAt: (column) => (column > 0 ? tokens[start + column - 1 - form.start] : undefined),
      });
      firstItems.set(tokens[select], list);
    }
    const inFrame: (Token | undefined)[] = [];
    for (const piece of frame) for (let at = 0; at < piece.text.length; at++) inFrame.push(tokens[piece.start + at]);
    return { tree, tokenAt: (column) => inFrame[column - 1], firstItems };
  }

  /** They are items only if the parser finds each comma between two items of one list. */
  #learn(grammar: string, texts: readonly string[], mayBeSlow: boolean): void {
    if (texts.length === 0) return;
    const opening = `select${STAND_IN}`;
    const tree = treeOf(grammar, `${opening}${texts.join('')} 1`, mayBeSlow);
    const projection = typeof tree === 'number' ? [] : (tree.body.Select?.projection ?? []);
    if (projection.length !== texts.length + 2) return;
    let start = opening.length;
    texts.forEach((text, index) => {
      this.#items.set(text, { tree: projection[index + 1] as SelectItem, start });
      start += text.length;
    });
  }

  #whole(sql: string, { text, tokens }: Respelled, mayBeSlow: boolean): ParsedQuery {
    let furthest = 0;
    for (const grammar of this.dialect.grammars) {
      const tree = treeOf(grammar, text, mayBeSlow);
      if (typeof tree !== 'number') return { tree, tokenAt: (column) => tokens[column - 1], firstItems: new Map() };
      furthest = Math.max(furthest, tree);
    }
    const token = tokens.findLast((one, offset) => one && offset < furthest);
    const place = token ? ` at ${quoted(sql.slice(token.offset, token.end))}` : '';
    throw new Unreadable(`the SQL could not be parsed${place}`, token?.offset);
  }
}
