import { call, evaluate, filtered, positionalOf } from './evaluate.js';
import { isOpaque } from './operators.js';
import { Output } from './output.js';
import type { Scope } from './scope.js';
import type { Body, Expression, Loop, Macro, Statement } from './syntax.js';
import { textOf } from './text.js';
import { isTrue, itemsOf, lifted } from './uncertainty.js';
import { bind, type Callable, fail, Instance, tuple, Uncertain, type Value } from './values.js';

const NEEDS_MORE = /(\bcase|\bselect|\()\s*$/i;

type Jump = 'break' | 'continue' | Return | undefined;

/** Thrown by dbt's `return()`. It is no `Error`, since taking a stack trace would cost more than most macros do. */
export class Return {
  constructor(readonly value: Value) {}
}

/** dbt's `return()`. */
export const returning: Callable = (args, named) => {
  throw new Return(bind(['data'], args, named)[0]);
};

/** Where a tag is nothing but a call of `return()`, as it usually is, there is no need to throw. */
function returnOf(scope: Scope, node: Expression): Return | undefined {
  const isReturn =
    node.kind === 'call' &&
    node.callee.kind === 'name' &&
    node.callee.name === 'return' &&
    node.args.named.length === 0;
  return isReturn && scope.get('return') === returning ? new Return(positionalOf(scope, node.args)[0]) : undefined;
}

function assign(scope: Scope, target: Expression, value: Value): void {
  if (target.kind === 'name') scope.set(target.name, value);
  else if (target.kind === 'tuple') {
    const items = itemsOf(scope.run, value);
    if (items.length !== target.items.length) fail('unpacks the wrong number of values');
    for (const [index, part] of target.items.entries()) assign(scope, part, items[index]);
  } else {
    const owner = target.kind === 'attribute' ? evaluate(scope, target.of) : undefined;
    if (target.kind !== 'attribute' || !(owner instanceof Instance) || !owner.traits.set)
      fail('sets what cannot be set');
    owner.traits.set(target.name, value);
  }
}

function loopState(items: readonly Value[], index: number): Instance {
  const left = items.length - index;
  return new Instance((name) => {
    if (name === 'first') return index === 0;
    if (name === 'last') return left === 1;
    if (name === 'previtem') return items[index - 1];
    if (name === 'nextitem') return items[index + 1];
    if (name === 'cycle') return (values) => values[index % values.length];
    if (name === 'index' || name === 'index0') return BigInt(name === 'index' ? index + 1 : index);
    if (name === 'revindex' || name === 'revindex0') return BigInt(name === 'revindex' ? left : left - 1);
    return name === 'length' ? BigInt(items.length) : fail(`uses loop.${name}`);
  });
}

function loop(scope: Scope, { target, items, test, body, otherwise }: Loop, output: Output): Jump {
  const withItem = (value: Value): Scope => {
    const inner = scope.inner();
    scope.run.spend(2);
    assign(inner, target, value);
    return inner;
  };
  const source = evaluate(scope, items);
  if (source instanceof Uncertain) scope.run.hasLoopedOverDefault = true;
  // A var that is set has an item where the SQL would otherwise be cut short, as in a `case` without a `when`.
  const needsItem =
    source instanceof Uncertain && isOpaque(scope.run, source) && NEEDS_MORE.test(output.text.slice(-200));
  const defaults = itemsOf(scope.run, source);
  const all = needsItem && defaults.length === 0 ? [scope.run.fresh(source.origin)] : defaults;
  const kept = test ? all.filter((value) => isTrue(scope.run, evaluate(withItem(value), test))) : all;
  for (let index = 0; index < kept.length; index++) {
    const inner = withItem(kept[index]);
    inner.set('loop', loopState(kept, index));
    const jump = execute(inner, body, output);
    if (jump instanceof Return) return jump;
    if (jump === 'break') break;
    // Python would go on with the changed list.
    if (Array.isArray(source) && source.length !== all.length) fail('changes a list while it loops over it');
  }
  return kept.length === 0 ? execute(scope.inner(), otherwise, output) : undefined;
}

function refuseJump(jump: Jump): void {
  if (jump instanceof Return) throw jump;
  if (jump) fail('leaves a loop from inside a block');
}

export function captured(scope: Scope, body: Body, output = new Output()): string {
  refuseJump(execute(scope, body, output));
  return output.text;
}

/** The text of a macro or a block. If that is nothing but the default of an uncertain value, it stays uncertain. */
function blockValue(scope: Scope, body: Body, catchesReturn = false): Value {
  const { run } = scope;
  const output = new Output();
  const jump = execute(scope, body, output);
  if (catchesReturn && jump instanceof Return) return jump.value;
  refuseJump(jump);
  const { text } = output;
  const value = run.known(output.lastPrinted);
  if (!(value instanceof Uncertain) || isOpaque(run, value) || text.trim() !== textOf(run, value).trim()) return text;
  return value.fallback?.value === text ? value : lifted(run, `print ${JSON.stringify(text)}`, [value], () => text);
}

/** `catchesReturn` is for dbt's macros. In one that a template defines, `return()` also leaves the caller. */
export function callable(scope: Scope, { parameters, body, takesMore }: Macro, catchesReturn = false): Callable {
  return (args, named) => {
    const inner = scope.inner();
    scope.run.spend(2 + parameters.length + args.length);
    if (takesMore) {
      const taken = ['caller', ...parameters.slice(args.length).map(({ name }) => name)];
      inner.set('varargs', tuple(args.slice(parameters.length)));
      inner.set('kwargs', new Map([...named].filter(([name]) => !taken.includes(name))));
    }
    parameters.forEach(({ name, fallback }, index) => {
      if (index < args.length) inner.set(name, args[index]);
      else inner.set(name, named.has(name) ? named.get(name) : fallback && evaluate(inner, fallback));
    });
    if (named.has('caller')) inner.set('caller', named.get('caller'));
    const { depth } = scope.run;
    try {
      return blockValue(inner, body, catchesReturn);
    } catch (thrown) {
      if (!catchesReturn || !(thrown instanceof Return)) throw thrown;
      scope.run.depth = depth;
      return thrown.value;
    }
  };
}

function step(scope: Scope, node: Statement, output: Output): Jump {
  const { run } = scope;
  if (scope.isOutermost) run.site = node.at;
  switch (node.kind) {
    case 'text':
      output.write(run, node.text, node.at, true);
      break;
    case 'print':
    case 'do': {
      const returned = returnOf(scope, node.value);
      if (returned) return returned;
      const value = evaluate(scope, node.value);
      if (node.kind === 'print') output.print(run, value, node.at);
      break;
    }
    case 'if':
      return execute(scope, isTrue(run, evaluate(scope, node.test)) ? node.yes : node.no, output);
    case 'for':
      return loop(scope, node, output);
    case 'set':
      assign(scope, node.target, evaluate(scope, node.value));
      break;
    case 'capture': {
      const text = blockValue(scope.inner(), node.body);
      const value = node.filters.reduce<Value>((before, filter) => filtered(scope, before, filter), text);
      if (node.target) assign(scope, node.target, value);
      else output.print(run, value, node.at);
      break;
    }
    case 'with': {
      const inner = scope.inner();
      for (const [target, value] of node.values) assign(inner, target, evaluate(scope, value));
      return execute(inner, node.body, output);
    }
    case 'macro':
      scope.set(node.macro.name, callable(scope, node.macro));
      break;
    case 'call':
      output.print(run, call(scope, node.call, callable(scope, node.caller)), node.at);
      break;
    case 'snapshot':
      return execute(scope, node.body, output);
    default:
      return node.kind;
  }
  return undefined;
}

function execute(scope: Scope, body: Body, output: Output): Jump {
  scope.run.enter();
  let jump: Jump;
  for (const node of body) {
    scope.run.spend(1);
    jump = step(scope, node, output);
    if (jump) break;
  }
  scope.run.leave();
  return jump;
}
