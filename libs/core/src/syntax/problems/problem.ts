import { compareText } from '../collections.js';

export interface Position {
  /** Relative to the repo's root, with `/`. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** A key or list item of a YAML file. Its line is only worked out when a problem needs it. */
export interface Site {
  readonly file: string;
  child(key: string | number): Site;
  /** Where the key or item is; for an alias, where its value is written; if it is absent, what surrounds it. */
  position(): Position;
  /** Where the key itself is, also when its value is an alias. */
  keyPosition(): Position;
  /** Where the value starts. */
  valuePosition(): Position;
}

export interface Rule {
  readonly id: string;
  readonly severity: 'error' | 'warning';
  /** Which Nx task reports it: the product's, the aggregate, or both. */
  readonly scope: 'product' | 'repo' | 'both';
  /** One sentence each. They are the rule's documentation. */
  readonly failsWhen: string;
  readonly why: string;
  readonly fix: string;
}

/** What documents an id, be it of a rule or of a kind of change. */
export type RuleText = Pick<Rule, 'id' | 'failsWhen' | 'why' | 'fix'>;

export interface Problem extends Position {
  readonly rule: string;
  readonly severity: 'error' | 'warning';
  readonly message: string;
  /** Set where `dpb generate` is the cure, or must run before the cure can. */
  readonly allowsGenerate?: true;
}

export function problem(rule: Pick<Rule, 'id' | 'severity'>, where: Site | Position, message: string): Problem {
  const { file, line, column } = 'position' in where ? where.position() : where;
  return { file, line, column, rule: rule.id, severity: rule.severity, message };
}

export function allowingGenerate(found: Problem): Problem {
  return { ...found, allowsGenerate: true };
}

/** Where the problem of a whole file or folder is. */
export function startOf(file: string): Position {
  return { file, line: 1, column: 1 };
}

export function isError(found: Problem): boolean {
  return found.severity === 'error';
}

function compareProblems(a: Problem, b: Problem): number {
  return (
    compareText(a.file, b.file) ||
    a.line - b.line ||
    compareText(a.rule, b.rule) ||
    a.column - b.column ||
    compareText(a.message, b.message)
  );
}

/** Sorted by file, line and rule, each once. */
export function inReportOrder(problems: Iterable<Problem>): Problem[] {
  return [...problems].sort(compareProblems).filter((found, index, all) => {
    const before = all[index - 1];
    return before === undefined || compareProblems(before, found) !== 0;
  });
}
