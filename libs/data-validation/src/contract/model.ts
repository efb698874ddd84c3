import type { ColumnType } from '../read/observation.js';
import type { NoStructure } from '../report/diagnostic.js';
import type { DataFinding } from '../report/report.js';

export interface DeclaredType {
  /** As the contract spells it. */
  readonly name: string;
  /** What it stands for in a file. Empty where nothing is known to. */
  readonly means: readonly ColumnType[];
  /** Whether it also states a length, precision, format or time zone. */
  readonly hasDetail?: boolean;
  /** A second declaration, which must hold too: the `physicalType` beside a `logicalType`. */
  readonly also?: DeclaredType | undefined;
  /** What an array, a map or an object holds. */
  readonly items?: DeclaredType | undefined;
  readonly key?: DeclaredType | undefined;
  readonly value?: DeclaredType | undefined;
  readonly fields?: readonly DeclaredColumn[] | undefined;
  /** Whether `fields` names only those that must exist. */
  readonly hasOpenFields?: boolean;
}

export interface DeclaredColumn {
  /** Its name in the file. */
  readonly name: string;
  readonly type: DeclaredType | undefined;
  readonly isMandatory: boolean;
  /** Whether a folder such as `year=2027` may stand for it. */
  readonly isPartition?: boolean;
}

export interface Policy {
  readonly allowsAdditional: boolean;
  readonly enforcesOrder: boolean;
  readonly needsOneDeclared?: boolean;
}

export interface KeyColumn {
  /** A column's name in the file, then those of the fields down to a nested one. */
  readonly path: readonly string[];
  readonly type: DeclaredType | undefined;
}

export interface Relationship {
  readonly source: string;
  readonly target: string;
  readonly pairs: readonly { readonly from: KeyColumn; readonly to: KeyColumn }[];
}

export interface Dialect {
  readonly detectsDelimiter: boolean;
  /** Why no names can be read from delimited text. */
  readonly withoutNames?: NoStructure;
  readonly encoding?: string;
  readonly delimiter?: string;
  readonly lineTerminator?: string;
  readonly quoteChar?: string;
  readonly doubleQuote?: boolean;
  readonly escapeChar?: string;
  readonly skipInitialSpace?: boolean;
  readonly skipBlankRows?: boolean;
  readonly ignoresCase?: boolean;
  readonly commentChar?: string;
  /** Both lists are sorted, and count from 1. */
  readonly commentRows?: readonly number[];
  readonly headerRows?: readonly number[];
  readonly headerJoin?: string;
}

export interface Layout {
  readonly format?: string;
  readonly zipEntry?: string;
  readonly dialect: Dialect;
}

export interface Binding {
  readonly paths: readonly string[] | NoStructure;
  readonly allowsGlobs: boolean;
  /** Whether the paths are the parts of one file, so that only the first needs a header. */
  readonly isMultipart?: boolean;
  readonly layout: Layout;
}

/** A schema object, a resource or a table. */
export interface Asset {
  readonly name: string;
  /** Other names that select it. */
  readonly aliases: readonly string[];
  readonly isApplicable: boolean;
  readonly columns: readonly DeclaredColumn[] | NoStructure;
  readonly policy: Policy;
  readonly binding: Binding;
  /** What it declares about its files that is never looked at. */
  readonly unchecked?: readonly string[];
  /** Its relationships that cannot be checked. */
  readonly unsupported: readonly DataFinding[];
}

/** What the three kinds of contract have in common, and all that the checks see. */
export interface Contract {
  readonly assets: readonly Asset[];
  readonly relationships: readonly Relationship[];
}
