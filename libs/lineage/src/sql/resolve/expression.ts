import { quoted } from '#core';
import type { Argument, Call, Expr, FieldAccess, Ident, Lambda, ObjectName, Window } from '../parse/ast.js';
import { bareMeanings, meaningsOf, relationNamed, resolveName } from './columns.js';
import { IGNORED_PARTS, OPERATORS } from './operators.js';
import { changed, type Scope } from './reading.js';
import { anyColumn, wholeRow } from './row-source.js';
import { CONSTANT, derived, type Value } from './value.js';

/** The value of an expression, or of any part of the tree that only holds expressions. */
export function resolveValue(node: unknown, scope: Scope): Value {
  if (typeof node !== 'object' || node === null) return CONSTANT;
  return scope.reading.nested(() =>
    Array.isArray(node)
      ? madeOf(node.map((item) => resolveValue(item, scope)))
      : (specialValue(node, scope) ?? operatorValue(node, scope)),
  );
}

function madeOf(values: readonly Value[]): Value {
  const parts = values.filter((value) => value !== CONSTANT);
  if (parts.length === 0) return CONSTANT;
  return parts.length === 1 && parts[0]?.flow === 'derived' ? parts[0] : derived(parts);
}

function operatorValue(node: object, scope: Scope): Value {
  const parts: Value[] = [];
  for (const key in node) {
    if (key === 'span' || (/^[A-Z]/.test(key) && !OPERATORS.has(key))) scope.reading.refuse(`an expression (${key})`);
    if (!IGNORED_PARTS.has(key)) parts.push(resolveValue((node as Record<string, unknown>)[key], scope));
  }
  return madeOf(parts);
}

function specialValue(expr: Expr, scope: Scope): Value | undefined {
  const { reading } = scope;
  if (expr.Identifier) return resolveName([expr.Identifier], scope);
  if (expr.CompoundIdentifier) return resolveName(expr.CompoundIdentifier, scope);
  if (expr.Nested) return resolveValue(expr.Nested, scope);
  if (expr.Function) return callValue(expr.Function, scope);
  if (expr.CompoundFieldAccess) return accessValue(expr.CompoundFieldAccess, scope);
  if (expr.Lambda) return lambdaValue(expr.Lambda, scope, false);
  if (expr.Dictionary) return derived(expr.Dictionary.map(({ value }) => resolveValue(value, scope)));
  if (expr.QualifiedWildcard) return rowValue(expr.QualifiedWildcard[0], scope);
  if (expr.Subquery) return reading.use(anyColumn(reading.resolveQuery(expr.Subquery, scope)));
  if (expr.Exists) {
    reading.resolveQuery(expr.Exists.subquery, scope);
    return CONSTANT;
  }
  const literal = expr.Value ?? expr.TypedString?.value;
  if (!literal) return undefined;
  // The parser takes `text "alias"` for a literal of the type text, and `:name` for a parameter.
  const isMisread = 'DoubleQuotedString' in Object(literal.value) || 'Placeholder' in Object(literal.value);
  return isMisread ? reading.refuse('an alias without AS or a parameter') : CONSTANT;
}

function rowValue(name: ObjectName, scope: Scope): Value {
  const { reading } = scope;
  const idents = reading.idents(name);
  const relation = relationNamed(
    idents.map((ident) => reading.name(ident)),
    scope,
  );
  return relation ? reading.use(wholeRow(relation)) : derived([resolveName(idents, scope)]);
}

function accessValue({ root, access_chain: chain }: FieldAccess, scope: Scope): Value {
  const { reading } = scope;
  const bracketed = root.Nested?.Identifier;
  const isTable = bracketed && !hasColumn(reading.name(bracketed), scope);
  const first = isTable ? bracketed : root.Identifier;
  const path: Ident[] = first ? [first] : [...(root.CompoundIdentifier ?? [])];
  let taken = 0;
  for (let next = chain[0]?.Dot?.Identifier; next && path.length > 0; next = chain[++taken]?.Dot?.Identifier) {
    path.push(next);
  }
  let value = path.length > 0 ? resolveName(path, scope) : resolveValue(root, scope);
  for (const { Dot: member, Subscript: subscript } of chain.slice(taken)) {
    if (member?.Function) value = callValue(member.Function, scope, value);
    else value = derived([value, member?.Identifier ? CONSTANT : resolveValue(member ?? subscript, scope)]);
  }
  return value;
}

function hasColumn(name: string, scope: Scope): boolean {
  const { searched } = bareMeanings(name, scope);
  return searched.some(({ fields, rest }) => rest.length > 0 || fields.some((field) => field.name === name));
}

function lambdaValue({ params, body, syntax }: Lambda, scope: Scope, isExpected: boolean): Value {
  const names = (params.One ? [params.One] : (params.Many ?? [])).map(({ name }) => name);
  if (syntax === 'Arrow' && !isExpected) {
    // The parser takes JSON's `payload -> 'key'` for a lambda.
    return derived([...names.map((name) => resolveName([name], scope)), resolveValue(body, scope)]);
  }
  const parameters = new Set([...(scope.parameters ?? []), ...names.map((name) => scope.reading.name(name))]);
  return resolveValue(body, changed(scope, { parameters }));
}

export function windowValue({ NamedWindow: name, WindowSpec: spec }: Window, scope: Scope): Value {
  const { reading } = scope;
  const { window_name: base = name, ...clauses } = spec ?? {};
  const inherited = base && (scope.windows?.get(reading.name(base)) ?? reading.refuse('a window'));
  return derived([
    inherited ? reading.nested(() => windowValue(inherited, scope)) : CONSTANT,
    resolveValue(clauses, scope),
  ]);
}

export function argumentValue(argument: Argument, scope: Scope, takesLambda = false): Value {
  const { Unnamed, Named, ExprNamed } = argument;
  const value = Unnamed ?? Named?.arg ?? ExprNamed?.arg;
  if (value === 'Wildcard') return scope.reading.use(wholeRow(scope.relation));
  if (value?.QualifiedWildcard) return rowValue(value.QualifiedWildcard, scope);
  if (!value?.Expr) return scope.reading.refuse('an argument');
  const lambda = takesLambda ? value.Expr.Lambda : undefined;
  const result = lambda ? lambdaValue(lambda, scope, true) : resolveValue(value.Expr, scope);
  // In `json_object(key : value)` the name is an expression too.
  const isKey = ExprNamed && !['RightArrow', 'Assignment'].includes(ExprNamed.operator);
  return isKey ? derived([resolveValue(ExprNamed.name, scope), result]) : result;
}

function callValue(call: Call, scope: Scope, receiver?: Value): Value {
  const { reading } = scope;
  const { functions, functionSchemas, lambdaFunctions, setFunctions, valueKeywords } = reading.dialect;
  const idents = reading.idents(call.name);
  const prefix = idents.map((ident) => reading.name(ident));
  const { offset } = reading;
  const name = prefix.pop() ?? '';
  if (call.args === 'None') {
    // A word such as `user` may be a column.
    return bareMeanings(name, scope).values.length > 0 ? resolveName(idents, scope) : CONSTANT;
  }
  const isMethod = prefix.length > 0 && reading.has('methodCalls') && meaningsOf(prefix, scope).isSure;
  const subject = isMethod ? resolveName(idents.slice(0, -1), scope) : receiver;
  const isKeyword = valueKeywords.has(name) && idents.every((ident) => reading.token(ident).kind === 'word');
  const isOwn =
    (functions.has(name) || isKeyword) && (isMethod || prefix.every((part) => functionSchemas.includes(part)));
  const isCount = isOwn && name === 'count';
  scope.calls?.push({ name, isWindowed: call.over !== undefined });

  const { Subquery, List } = call.args;
  const args = (List?.args ?? []).filter(({ Unnamed }) => !(isCount && Unnamed === 'Wildcard'));
  const parts = [
    subject ?? CONSTANT,
    ...args.map((one, at) => argumentValue(one, scope, lambdaFunctions.has(name) && (at > 0 || subject !== undefined))),
    resolveValue([Subquery && { Subquery }, List?.clauses, call.parameters, call.within_group, call.filter], scope),
    call.over ? windowValue(call.over, scope) : CONSTANT,
  ];
  if (!isOwn) return reading.unknownValue(foreignFunction([...prefix, name]), parts, offset);
  if (setFunctions.has(name)) reading.filter(derived(parts));
  return { flow: isCount ? 'counted' : 'derived', parts };
}

export function foreignFunction(name: readonly string[]): string {
  return `the function ${quoted(name.join('.'))} may read more than its arguments`;
}
