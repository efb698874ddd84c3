import { setFlagsFromString } from 'node:v8';

/**
 * A command ends within seconds, before V8's deep inlining can pay. On Node 20 it takes a quarter of the CPU time of
 * reading a dbt project. The setting holds for the whole process, so the library leaves it alone.
 */
export function limitInlining(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  setFlagsFromString('--no-turbo-inline-array-builtins');
}
