import type { FileTree, Problem, RuleText } from '#core';

/** A problem, or a `notice`: something to show that never fails. */
export interface Finding extends Omit<Problem, 'severity'> {
  readonly severity: Problem['severity'] | 'notice';
}

/** What a command found, and what a format needs beside it. */
export interface Findings {
  /** Such as `dpb validate`. */
  readonly command: string;
  readonly findings: readonly Finding[];
  readonly rules: readonly RuleText[];
  readonly rootDir: string;
  readonly files: FileTree;
  /** Whether warnings fail too. */
  readonly strict?: boolean | undefined;
}
