import { type Callable, Instance, type Run, Uncertain, type Value } from '#lineage';

/** An object of dbt's. A member that is not listed is uncertain. */
export function objectOf(
  run: Run,
  name: string,
  members: Readonly<Record<string, Value>>,
  traits: Instance['traits'] = {},
): Instance {
  return new Instance((key) => (Object.hasOwn(members, key) ? members[key] : run.fresh(`${name}.${key}`)), traits);
}

/** An object whose members differ between targets or commands, but are the same for every model of a run. */
export function settingsOf(name: string, known: Readonly<Record<string, Value>> = {}): Instance {
  const member = (key: string): Value =>
    Object.hasOwn(known, key) ? known[key] : new Uncertain(`.${key}(${name})`, `${name}.${key}`);
  const get: Callable = ([key]) => member(String(key));
  return new Instance((key) => (key === 'get' ? get : member(key)));
}

/** A value that can be printed without changing what the SQL reads, but that no condition may rely on. */
export function standIn(run: Run, origin: string, value: Value): Uncertain {
  return new Uncertain(run.fresh(origin).key, origin, { value, of: [] });
}

/** For what only writes to the log. */
export const ignored: Callable = () => '';

/** Thrown where dbt would build nothing. The node is disabled by its own `config()` or by YAML, or its Jinja raises an error. */
export class NoBuild {
  constructor(readonly cause: 'config()' | 'YAML' | 'error') {}
}
