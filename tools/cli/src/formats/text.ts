import { formatProblem, isError, type Problem } from '#core';
import { tell } from '../output.js';
import { coloursFor } from './colour.js';

/** One problem a line on stderr, and then a summary. */
export function tellProblems(problems: readonly Problem[], summary: string): void {
  const { bold, red, yellow } = coloursFor(process.stderr);
  const lines = problems.map((found) =>
    formatProblem(found)
      .replace(/\[[^[]*\]$/, isError(found) ? red : yellow)
      .replace(/^.*?:\d+:/, bold),
  );
  tell([...lines, summary].join('\n'));
}
