import { compareText } from '../collections.js';

export interface Position {
  /** Relative to the repo's root, with `/`. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** Just past the last character, where that is known. */
  readonly end?: { readonly line: number; readonly column: number };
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

/** What is known of a rule without running it. */
export interface RuleInfo {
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
export type RuleText = Pick<RuleInfo, 'id' | 'failsWhen' | 'why' | 'fix'>;

export interface RelatedPlace extends Position {
  readonly message: string;
}

export interface Problem extends Position {
  readonly rule: string;
  readonly severity: 'error' | 'warning';
  /** The cause, followed by `; ` and the fix where there is one. */
  readonly message: string;
  readonly fix?: string;
  readonly related?: readonly RelatedPlace[];
  /** Set where `dpb generate` is the cure, or must run before the cure can. */
  readonly allowsGenerate?: true;
}

/** What a check finds. Its rule adds the id and the severity. */
export interface Violation {
  readonly at: Site | Position;
  readonly cause: string;
  readonly fix?: string | undefined;
  readonly related?: readonly { readonly at: Site | Position; readonly message: string }[];
  readonly allowsGenerate?: boolean;
}

type Reporter = Pick<RuleInfo, 'id' | 'severity'>;

function positionOf(where: Site | Position): Position {
  const { file, line, column, end } = 'position' in where ? where.position() : where;
  return { file, line, column, ...(end && { end }) };
}

export function problem({ id, severity }: Reporter, at: Site | Position, cause: string, fix?: string): Problem {
  const text = fix === undefined ? { message: cause } : { message: `${cause}; ${fix}`, fix };
  return { ...positionOf(at), rule: id, severity, ...text };
}

/** What a rule's check gave, as problems. */
export function problemsOf(rule: Reporter, found: Iterable<Violation | Problem>): Problem[] {
  return Array.from(found, (item) => {
    if ('message' in item) return item;
    const { at, cause, fix, related, allowsGenerate } = item;
    return {
      ...problem(rule, at, cause, fix),
      ...(related && { related: related.map((place) => ({ ...positionOf(place.at), message: place.message })) }),
      ...(allowsGenerate && { allowsGenerate }),
    };
  });
}

export function causeOf({ message, fix }: Pick<Problem, 'message' | 'fix'>): string {
  return fix === undefined ? message : message.slice(0, -`; ${fix}`.length);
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
