import type { Problem, Site } from '../../syntax/problems/problem.js';
import type { CheckedFile } from '../schema/check-shape.js';

type Item<T> = NonNullable<NonNullable<T> extends readonly (infer I)[] ? I : never>;
export type TableData = CheckedFile<'table'>['data'];
export type ColumnData = Item<TableData['columns']>;
export type RuleData = Item<ColumnData['rules']> | Item<TableData['rules']>;

/** Where a rule is written. */
export interface RuleSite {
  readonly at: Site;
  readonly problems: Problem[];
  /** For a table's rule: reports a name that is none of its columns. */
  requireColumn?(name: string, at: Site): void;
}

/** All that TypeScript knows of one kind of quality rule. Its class in the run-time has the same name and arguments. */
export interface QualityKind<Name, Arguments> {
  /** `undefined` where an invalid value, which the schema has reported, leaves no rule. */
  read(data: Extract<RuleData, { rule?: Name | null }>, site: RuleSite): Arguments | undefined;
  /** Its arguments as people read them. */
  terms(rule: Arguments): readonly string[];
  /** Whether the order of its terms means nothing. */
  readonly isUnordered?: true;
  /** The same demand as checks of ODCS. */
  odcs(rule: Arguments): object[];
}

export const NO_ROWS = { mustBe: 0 } as const;
