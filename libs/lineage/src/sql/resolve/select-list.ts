import type { Expr, ObjectName, SelectItem, StarOptions } from '../parse/ast.js';
import { missingColumn, relationNamed, resolveName } from './columns.js';
import { resolveValue } from './expression.js';
import type { Reading, Scope } from './reading.js';
import { anyNamed, type Field, fieldWith, madeFrom, named, type RowSource, without } from './row-source.js';
import { derived, oneOf } from './value.js';

/** The name that the warehouse gives to a column without an alias, where that is simple to tell. */
function defaultName(expr: Expr | undefined, reading: Reading): string | undefined {
  if (!expr) return undefined;
  const access = expr.CompoundFieldAccess;
  const ident = expr.Identifier ?? expr.CompoundIdentifier?.at(-1) ?? access?.access_chain.at(-1)?.Dot?.Identifier;
  if (ident) return reading.name(ident);
  if (expr.Nested) return defaultName(expr.Nested, reading);
  if (!reading.has('functionNamesColumn')) return undefined;
  const called = expr.Function?.name.at(-1)?.Identifier;
  if (called) return reading.name(called);
  const [item] = expr.Subquery?.body.Select?.projection ?? [];
  if (item?.ExprWithAlias?.alias) return reading.name(item.ExprWithAlias.alias);
  const subscripted = access && (access.access_chain.findLast(({ Dot }) => Dot)?.Dot ?? access.root);
  const inner = expr.Cast?.expr ?? expr.Collate?.expr ?? expr.Case?.else_result ?? item?.UnnamedExpr ?? subscripted;
  return defaultName(inner, reading);
}

function starred(name: ObjectName | undefined, scope: Scope): RowSource {
  if (!name) return scope.relation;
  const idents = scope.reading.idents(name);
  const parts = idents.map((ident) => scope.reading.name(ident));
  return relationNamed(parts, scope) ?? madeFrom(derived([resolveName(idents, scope)]));
}

function resolveStar(all: RowSource, options: StarOptions, scope: Scope): RowSource {
  const { reading } = scope;
  reading.expectOnly(options, ['wildcard_token', 'opt_exclude', 'opt_replace']);
  reading.hasStar = true;
  const offset = reading.startOf(options);
  const mention = (name: string): string => {
    const values = anyNamed(all, name);
    reading.use(values.length > 0 ? oneOf(values) : missingColumn(name, [all], reading));
    return name;
  };
  const { Single, Multiple = Single ? [Single] : [] } = options.opt_exclude ?? {};
  const excluded = Multiple.map((name) => {
    const [column = '', ...qualifier] = reading
      .idents(name)
      .map((ident) => reading.name(ident))
      .reverse();
    if (qualifier.length > 0 && anyNamed(all, column).length > 1) reading.refuse('a qualified name in EXCLUDE');
    return mention(column);
  });
  const replacements = (options.opt_replace?.items ?? []).map(({ expr, column_name }): Field => {
    const value = resolveValue(expr, scope);
    const name = mention(reading.name(column_name));
    if (named(all, name).length > 1) reading.refuse('a REPLACE of a name that two columns have');
    return { name, value, offset: reading.offset };
  });
  reading.spend(all.fields.length * (1 + replacements.length) + all.rest.length);
  const kept = excluded.length > 0 ? without(all, new Set(excluded)) : all;
  const fields = kept.fields.map(
    (field) =>
      replacements.find(({ name }) => name === field.name) ?? fieldWith(field, field.value, field.offset ?? offset),
  );
  const unlisted = replacements.filter(({ name }) => named(kept, name).length === 0);
  const rest = replacements.length > 0 ? without(kept, new Set(replacements.map(({ name }) => name))).rest : kept.rest;
  return { fields: [...fields, ...unlisted], rest, tables: excluded.length > 0 ? [] : kept.tables };
}

function unbracketed(expr: Expr): Expr {
  return expr.Nested ? unbracketed(expr.Nested) : expr;
}

/** The columns that one item of a select list gives. */
export function resolveSelectItem(item: SelectItem, scope: Scope): RowSource {
  const { reading } = scope;
  if (item.Wildcard) return resolveStar(scope.relation, item.Wildcard, scope);
  if (item.QualifiedWildcard) {
    const [{ ObjectName: name }, options] = item.QualifiedWildcard;
    return resolveStar(starred(name ?? reading.refuse('a star'), scope), options, scope);
  }
  const { expr = reading.refuse('an item of a select list'), alias } = item.ExprWithAlias ?? { expr: item.UnnamedExpr };
  const value = resolveValue(expr, scope);
  const isCalled = (name: string): boolean => scope.calls?.some((call) => call.name === name) ?? false;

  const { Function: call, QualifiedWildcard: star } = unbracketed(expr);
  const mayUnnestStruct = reading.has('structUnnest') && call !== undefined && isCalled('unnest');
  const hasOptions = typeof call?.args === 'object' && call.args.List?.args.some(({ Unnamed }) => !Unnamed);
  if (star || isCalled('columns') || (mayUnnestStruct && (!alias || hasOptions))) return madeFrom(value);

  const name = alias ? reading.name(alias) : defaultName(expr, reading);
  const offset = alias ? reading.offset : reading.startOf(expr);
  const field = { name: name ?? '?column?', value, offset, unnamed: name === undefined || mayUnnestStruct };
  return { fields: [field], rest: [], tables: [] };
}
