import { applyFilter } from './filters.js';
import { attribute, item, keyFrom, slice } from './members.js';
import { binary, compare } from './operators.js';
import type { Scope } from './scope.js';
import { type Arguments, type Call, type Expression, type Filter, Unrenderable } from './syntax.js';
import { passes } from './tests.js';
import { certain, isTrue, itemsOf, lifted } from './uncertainty.js';
import {
  asDict,
  asText,
  type Callable,
  type Dict,
  Instance,
  type Named,
  NO_NAMED,
  tuple,
  Uncertain,
  type Value,
} from './values.js';

export function positionalOf(scope: Scope, { positional }: Arguments): Value[] {
  const args: Value[] = [];
  for (const { value, spread } of positional) {
    if (!spread) args.push(evaluate(scope, value));
    else for (const one of itemsOf(scope.run, evaluate(scope, value))) args.push(one);
  }
  return args;
}

function namedOf(scope: Scope, { named }: Arguments): Named {
  if (named.length === 0) return NO_NAMED;
  const values = new Map<string, Value>();
  for (const { name, value } of named) {
    if (name !== undefined) values.set(name, evaluate(scope, value));
    else asDict(certain(scope.run, evaluate(scope, value))).forEach((one, key) => void values.set(asText(key), one));
  }
  return values;
}

function nameOf(callee: Expression): string {
  if (callee.kind === 'attribute') return callee.of.kind === 'name' ? `${callee.of.name}.${callee.name}` : callee.name;
  return callee.kind === 'name' ? callee.name : 'a value';
}

function callableOf(value: Value, callee: Expression): Callable {
  const callable = value instanceof Instance ? value.traits.call : value;
  if (typeof callable === 'function') return callable;
  throw new Unrenderable(`it calls ${nameOf(callee)}, which is not known`);
}

export function call(scope: Scope, { callee, args, at }: Call, caller?: Value): Value {
  const { run } = scope;
  const target = evaluate(scope, callee);
  const values = positionalOf(scope, args);
  const given = namedOf(scope, args);
  const named = caller === undefined ? given : new Map([...given, ['caller', caller]]);
  if (scope.isOutermost) run.site = at;
  if (!(target instanceof Uncertain)) return callableOf(target, callee)(values, named);
  if (target.fallback === undefined) return run.fresh(target.origin);
  return lifted(run, '()', [target, ...values, ...named.values()], ([method]) =>
    callableOf(method, callee)(values, named),
  );
}

export function filtered(scope: Scope, value: Value, { name, args }: Filter): Value {
  return applyFilter(scope.run, name, value, positionalOf(scope, args), namedOf(scope, args));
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
      return node.entries.reduce<Dict>(
        (dict, { key, value }) => dict.set(keyFrom(run, evaluate(scope, key)), evaluate(scope, value)),
        new Map(),
      );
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
      return passes(run, node.name, evaluate(scope, node.of), positionalOf(scope, node.args)[0]);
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
      return node.rest.every(({ operator, operand }) => {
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
  const value = computed(scope, node);
  scope.run.leave();
  return value;
}
