import type { Problem, Site } from '../../syntax/problems/problem.js';

/** A rule's arguments as its file has them: left out where they are absent, and `null` where they were invalid. */
type Written<Arguments> = {
  readonly [Key in keyof Arguments]?:
    | (Arguments[Key] extends readonly (infer Item)[] ? readonly (Item | null)[] : Arguments[Key])
    | null;
};

/** Where a rule is written. */
export interface RuleSite {
  readonly at: Site;
  readonly problems: Problem[];
  /** For a table's rule: reports a name that is none of its columns. */
  requireColumn?(name: string, at: Site): void;
}

/** All that TypeScript knows of one kind of quality rule. Its class in the run-time has the same name and arguments. */
export interface QualityKind<Arguments> {
  /** `undefined` where an invalid value, which the schema has reported, leaves no rule. */
  read(data: Written<Arguments>, site: RuleSite): Arguments | undefined;
  /** Its arguments as people read them. */
  terms(rule: Arguments): readonly string[];
  /** Whether the order of its terms means nothing. */
  readonly isUnordered?: true;
  /** The same demand as checks of ODCS. */
  odcs(rule: Arguments): object[];
}

export const NO_ROWS = { mustBe: 0 } as const;
