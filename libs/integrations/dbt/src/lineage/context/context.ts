import { memoize, memoizeWeakly, type Repo } from '#core';
import {
  type Callable,
  callable,
  captured,
  Instance,
  type Macro,
  parseTemplate,
  type Run,
  Scope,
  templateText,
  Unrenderable,
  type Value,
} from '#lineage';
import { BUILT_IN, type MacroFinder, type MacroSource } from '../macros.js';
import type { DbtNode } from '../nodes.js';
import type { Surroundings } from '../surroundings.js';
import { builtInMacro, dbtGlobal } from './globals.js';
import { Relations } from './relations.js';
import { SingleValues } from './single-values.js';

const definitionOf = memoizeWeakly(({ name, text }: MacroSource): Macro | Unrenderable => {
  try {
    const definition = parseTemplate(templateText(text)).find((node) => node.kind === 'macro');
    return definition?.macro ?? new Unrenderable(`it calls ${name}, which is no macro`);
  } catch (error) {
    if (!(error instanceof Unrenderable)) throw error;
    return new Unrenderable(`in the macro ${name}, ${error.message}`);
  }
});

/** All that dbt gives to the Jinja of one node, for one run. */
export class Context {
  readonly relations: Relations;
  readonly singleValues: SingleValues;
  /** What `config()` has set. */
  readonly config = new Map<string, Value>();
  readonly hooks: Value[] = [];
  /** The default that each var was first asked for with. */
  readonly varDefaults = new Map<string, Value>();
  /** The defaults that `env_var()` was given, by the keys of its values. */
  readonly envDefaults = new Map<string, string>();
  readonly #macroScope: Scope;
  readonly #running: MacroSource[] = [];

  constructor(
    readonly repo: Repo,
    readonly node: DbtNode,
    readonly run: Run,
    readonly surroundings: Surroundings,
  ) {
    this.relations = new Relations(run);
    this.singleValues = new SingleValues(run, surroundings);
    this.#macroScope = this.scope(false);
  }

  get macros(): MacroFinder {
    return this.surroundings.known.macros;
  }

  scope(isOutermost: boolean): Scope {
    return Scope.over(this.run, (name) => this.global(name), isOutermost);
  }

  readonly global = memoize((name: string) => this.#lookUp(name));

  /** Renders text that dbt renders again, such as a var or a hook. */
  render(text: string): string {
    if (!/\{[{%#]/.test(text)) return text;
    this.run.spend(text.length >> 2);
    return captured(this.#macroScope.inner(), parseTemplate(templateText(text)));
  }

  macro(source: MacroSource): Callable {
    // `date_spine` asks the warehouse only how many rows to make, and its SQL repeats all that the question reads.
    if (source.name === 'default__get_intervals_between' && /^dbt(_utils|_date)?$/.test(source.package))
      return () => 2n;
    if (source.name === 'default__get_single_value' && source.package === 'dbt_utils') return this.singleValues.fetch;
    return (args, named) => {
      const definition = definitionOf(source);
      if (definition instanceof Unrenderable) throw definition;
      this.#running.push(source);
      try {
        return callable(this.#macroScope, definition, true)(args, named);
      } finally {
        this.#running.pop();
      }
    };
  }

  /** `union_relations` compares the types of all columns, but only to choose the type of a cast. */
  typesMatter(): boolean {
    const innermost = this.#running.at(-1);
    return innermost?.package !== 'dbt_utils' || innermost.name !== 'default__union_relations';
  }

  #found(name: string, source: MacroSource | null, isBuiltIn: boolean): Value {
    return (isBuiltIn ? builtInMacro(this, name) : undefined) ?? (source ? this.macro(source) : undefined);
  }

  #lookUp(name: string): Value {
    const found = this.macros.named(name);
    if (found === 'package') {
      return new Instance(
        memoize((member) => this.#found(member, this.macros.inPackage(name)(member), name === BUILT_IN)),
      );
    }
    return this.#found(name, found, found === null || found.package === BUILT_IN) ?? dbtGlobal(this, name);
  }
}
