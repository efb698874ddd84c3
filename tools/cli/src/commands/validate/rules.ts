import { type Executor, RULES, type Rule, unique } from '#core';

/** The rules of `dpb validate`: those of the file format, then those that the executors bring. */
export function rulesOf(executors: Iterable<Executor>): Rule[] {
  return unique([...Object.values(RULES), ...[...executors].flatMap(({ checks }) => checks?.rules ?? [])]);
}
