import { applyFilter } from './filters.js';
import { attribute, item, keyFrom, slice } from './members.js';
import { binary, compare } from './operators.js';
import type { Scope } from './scope.js';
import { type Arguments, type Call, type Expression, type Filter, Unrenderable } from './syntax.js';
import { passes } from './tests.js';
import { certain, isTrue, itemsOf, lifted } from './uncertainty.js';
import { asDict, asText, Instance, type Named, NO_NAMED, tuple, Uncertain, type Value } from './values.js';

function argumentsOf(scope: Scope, { positional, named }: Arguments): [Value[], Named] {
  const args: Value[] = [];
  for (const { value, spread } of positional) {
    if (!spread) args.push(evaluate(scope, value));
    else for (const one of itemsOf(scope.run, evaluate(scope, value))) args.push(one);
  }
  if (named.length === 0) return [args, NO_NAMED];
  const entries = named.flatMap(({ name, value }): [Value, Value][] =>
    name === undefined ? [...asDict(certain(scope.run, evaluate(scope, value)))] : [[name, evaluate(scope, value)]],
  );
  return [args, new Map(entries.map(([name, value]) => [asText(name), value]))];
}

function nameOf(callee: Expression): string {
  if (callee.kind === 'attribute') return callee.of.kind === 'name' ? `${callee.of.name}.${callee.name}` : callee.name;
  return callee.kind === 'name' ? callee.name : 'a value';
}

export function call(scope: Scope, { callee, args, at }: Call, caller?: Value): Value {
  const { run } = scope;
  const target = evaluate(scope, callee);
  const [values, given] = argumentsOf(scope, args);
  const named = caller === undefined ? given : new Map([...given, ['caller', caller]]);
  if (scope.isOutermost) run.site = at;
  const invoke = (value: Value): Value => {
    const callable = value instanceof Instance ? value.traits.call : value;
    if (typeof callable === 'function') return callable(values, named);
    throw new Unrenderable(`it calls ${nameOf(callee)}, which is not known`);
  };
  if (!(target instanceof Uncertain)) return invoke(target);
  if (target.fallback === undefined) return run.fresh(target.origin);
  return lifted(run, '()', [target, ...values, ...named.values()], ([method]) => invoke(method));
}

export function filtered(scope: Scope, value: Value, { name, args }: Filter): Value {
  return applyFilter(scope.run, name, value, ...argumentsOf(scope, args));
}

function computed(scope: Scope, node: Expression): Value {
  const { run } = scope;
  switch (node.kind) {
    case 'literal':
      return node.value;
    case 'name':
      return scope.get(node.name);
    case 'list':
      return node.items.map((one) => evaluate(scope, one));
    case 'tuple':
      return tuple(node.items.map((one) => evaluate(scope, one)));
    case 'dict':
      return new Map(node.entries.map(([key, value]) => [keyFrom(run, evaluate(scope, key)), evaluate(scope, value)]));
    case 'attribute': {
      const of = evaluate(scope, node.of);
      if (of === undefined) throw new Unrenderable(`it uses ${nameOf(node)}, which is not known`);
      return attribute(run, of, node.name);
    }
    case 'item':
      return item(run, evaluate(scope, node.of), evaluate(scope, node.key));
    case 'slice':
      return slice(
        run,
        evaluate(scope, node.of),
        node.bounds.map((bound) => evaluate(scope, bound)),
      );
    case 'call':
      return call(scope, node);
    case 'filter':
      return filtered(scope, evaluate(scope, node.of), node);
    case 'test':
      return passes(run, node.name, evaluate(scope, node.of), argumentsOf(scope, node.args)[0][0]);
    case 'not':
      return !isTrue(run, evaluate(scope, node.of));
    case 'and':
    case 'or': {
      const left = evaluate(scope, node.left);
      return isTrue(run, left) === (node.kind === 'or') ? left : evaluate(scope, node.right);
    }
    case 'binary':
      return binary(run, node.operator, evaluate(scope, node.left), evaluate(scope, node.right));
    case 'compare': {
      let left = evaluate(scope, node.first);
      return node.rest.every(([operator, operand]) => {
        const before = left;
        left = evaluate(scope, operand);
        return compare(run, operator, before, left);
      });
    }
    case 'if':
      return isTrue(run, evaluate(scope, node.test)) ? evaluate(scope, node.yes) : node.no && evaluate(scope, node.no);
  }
}

export function evaluate(scope: Scope, node: Expression): Value {
  scope.run.enter();
  try {
    return computed(scope, node);
  } finally {
    scope.run.leave();
  }
}
