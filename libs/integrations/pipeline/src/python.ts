import { type PythonMap, type PythonValue, pythonCall } from '#core';

export interface Constant {
  readonly name: string;
  readonly value: PythonValue;
}

/** A call of something that the run-time exports. */
export function call(name: string, positional: readonly PythonValue[] = [], keywords: PythonMap = {}): PythonValue {
  return pythonCall(`dpb.${name}`, positional, keywords);
}

/** A pipeline leaves out what the run-time assumes. */
export function unless<T>(value: T, usual: T): T | undefined {
  return value === usual ? undefined : value;
}

export function unlessEmpty<T>(items: readonly T[]): readonly T[] | undefined {
  return items.length > 0 ? items : undefined;
}
