import type { Alias, OrderBy, Query, QueryBody } from '../parse/ast.js';
import { renamed } from './aliases.js';
import { resolveValue } from './expression.js';
import { NO_INPUTS } from './from.js';
import { changed, type Scope } from './reading.js';
import { anyColumn, NO_COLUMNS, type RowSource } from './row-source.js';
import { resolveOrder, resolveSelect } from './select.js';
import { combine } from './set-operations.js';
import { CONSTANT, oneOf, type Value } from './value.js';

type Cte = { relation?: RowSource };

/** Told the columns of a union's first side, which are those that a recursive CTE's second side reads. */
type OnAnchor = (anchor: RowSource) => void;

const CLAUSES = ['with', 'body', 'order_by', 'limit_clause', 'fetch', 'locks'];

function resolveRecursive(cte: Cte, alias: Alias, query: Query, scope: Scope): RowSource {
  const { reading } = scope;
  const feedback: Value[][] = [];
  const result = resolveQuery(query, scope, (anchor) => {
    if (anchor.rest.length > 0) return;
    const fields = anchor.fields.map((field) => {
      const parts = [field.value];
      feedback.push(parts);
      return { ...field, value: { flow: 'copied' as const, parts } };
    });
    cte.relation = renamed({ ...anchor, fields }, alias, reading);
  });
  feedback.forEach((parts, at) => void parts.push(result.fields[at]?.value ?? anyColumn(result)));
  return result;
}

function withCtes({ with: clause }: Query, outer: Scope): Scope {
  if (!clause) return outer;
  const { reading } = outer;
  const ctes = new Map<string, Cte>();
  const scope = changed(outer, { cte: (name) => ctes.get(name) ?? outer.cte(name) });
  // Under RECURSIVE a CTE hides a table of its name from the start.
  if (clause.recursive) for (const { alias } of clause.cte_tables) ctes.set(reading.name(alias.name), {});
  for (const { alias, query } of clause.cte_tables) {
    const name = reading.name(alias.name);
    const cte = ctes.get(name) ?? {};
    const result = clause.recursive ? resolveRecursive(cte, alias, query, scope) : resolveQuery(query, scope);
    cte.relation = renamed(result, alias, reading);
    ctes.set(name, cte);
  }
  return scope;
}

function resolveValues(rows: readonly { readonly content: readonly unknown[] }[], scope: Scope): RowSource {
  const values = rows.map(({ content }) => content.map((expr) => resolveValue(expr, scope)));
  const [first = []] = values;
  if (values.some((row) => row.length !== first.length)) scope.reading.refuse('a list of VALUES');
  const { offset } = scope.reading;
  const fields = first.map((_, at) => ({
    name: scope.reading.has('valuesFromCol0') ? `col${at}` : `column${at + 1}`,
    value: oneOf(values.map((row) => row[at] ?? CONSTANT)),
    offset,
    unnamed: true,
  }));
  return { ...NO_COLUMNS, fields };
}

function resolveBody(body: QueryBody, scope: Scope, order?: OrderBy, onAnchor?: OnAnchor): RowSource {
  const { reading } = scope;
  return reading.nested(() => {
    if (body.Select) return resolveSelect(body.Select, order, scope);
    let output: RowSource;
    if (body.Query) output = resolveQuery(body.Query, scope, onAnchor);
    else if (body.Values) output = resolveValues(body.Values.rows, scope);
    else {
      const operation = body.SetOperation ?? reading.refuse('a statement');
      const left = resolveBody(operation.left, scope);
      onAnchor?.(left);
      output = combine(operation, left, resolveBody(operation.right, scope), reading);
    }
    if (order) resolveOrder(order, output, changed(scope, { relation: { ...output, tables: [] } }));
    return output;
  });
}

/** The columns of a query that stands in `outer`. What else it finds is noted in the reading. */
export function resolveQuery(query: Query, outer: Scope, onAnchor?: OnAnchor): RowSource {
  const { reading, cte } = outer;
  reading.expectOnly(query, CLAUSES);
  const scope = withCtes(query, { ...NO_INPUTS, reading, cte, outer });
  const output = resolveBody(query.body, scope, query.order_by, onAnchor);
  reading.filter(resolveValue([query.limit_clause, query.fetch], scope));
  return output;
}
