import { dictOf } from './members.js';
import type { Run } from './run.js';
import { lifted } from './uncertainty.js';
import { asInteger, fail, Instance, type Value } from './values.js';

function range(run: Run, bounds: readonly Value[]): Value[] {
  const [start = 0, stop = 0, step = 1] = (bounds.length === 1 ? [0n, ...bounds] : bounds).map(asInteger);
  if (step === 0) fail('has a range with a step of zero');
  const length = Math.max(0, Math.ceil((stop - start) / step));
  run.spend(length);
  return Array.from({ length }, (_none, index) => BigInt(start + index * step));
}

function jinjaGlobal(run: Run, name: string): Value {
  switch (name) {
    case 'range':
      return (args) => lifted(run, name, args, (bounds) => range(run, bounds));
    case 'dict':
      return (args, named) => dictOf(run, args, named);
    case 'namespace':
      return (args, named) => {
        const values = dictOf(run, args, named);
        return new Instance((key) => values.get(key), { set: (key, value) => values.set(key, value) });
      };
    case 'cycler':
    case 'joiner':
    case 'lipsum':
      return fail(`uses ${name}`);
    default:
      return undefined;
  }
}

/** The names that a part of a template sees. */
export class Scope {
  #values: Map<string, Value> | undefined;

  private constructor(
    readonly run: Run,
    private readonly outer: Scope | ((name: string) => Value),
    /** Whether its offsets are those of the template that is being rendered, and not of a macro's file. */
    readonly isOutermost: boolean,
  ) {}

  static over(run: Run, globals: (name: string) => Value, isOutermost: boolean): Scope {
    const outer = (name: string): Value => {
      const value = globals(name);
      return value === undefined ? jinjaGlobal(run, name) : value;
    };
    return new Scope(run, outer, isOutermost);
  }

  get(name: string): Value {
    const value = this.#values?.get(name);
    if (value !== undefined || this.#values?.has(name)) return value;
    return this.outer instanceof Scope ? this.outer.get(name) : this.outer(name);
  }

  set(name: string, value: Value): void {
    this.#values ??= new Map();
    this.#values.set(name, value);
  }

  inner(): Scope {
    return new Scope(this.run, this, this.isOutermost);
  }
}
