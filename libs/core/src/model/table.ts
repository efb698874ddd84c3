import type { Site } from '../syntax/problems/problem.js';
import type { ValueMap } from '../syntax/yaml/value.js';
import type { ColumnRule, TableRule } from './quality/index.js';
import type { BuildSettings } from './settings.js';

export type { ColumnRule, TableRule };

/** A name that is written somewhere, such as an item of `needs`. */
export interface Mention {
  readonly name: string;
  readonly at: Site;
}

export interface Column {
  readonly name: string;
  readonly type: string;
  readonly description: string | undefined;
  /** `undefined` where the file does not say. */
  readonly pii: boolean | undefined;
  /** `YYYY-MM-DD` */
  readonly deprecated: string | undefined;
  readonly replacedBy: string | undefined;
  readonly meta: ValueMap | undefined;
  readonly rules: readonly ColumnRule[];
  readonly at: Site;
}

export interface Build {
  readonly entrypoint: string | undefined;
  readonly params: ValueMap | undefined;
  readonly needs: readonly Mention[];
  readonly model: string | undefined;
  readonly dbt: ValueMap | undefined;
  /** The keys that the block sets, also to an invalid value. */
  readonly keys: ReadonlySet<string>;
  /** `undefined` where the file has no `build` key. */
  readonly at: Site | undefined;
}

export interface Table {
  readonly name: string;
  readonly file: string;
  readonly port: string;
  readonly isOutput: boolean;
  readonly description: string | undefined;
  readonly deprecated: string | undefined;
  readonly replacedBy: string | undefined;
  readonly meta: ValueMap | undefined;
  readonly columns: readonly Column[];
  readonly freshnessColumn: string | undefined;
  readonly rules: readonly TableRule[];
  /** The columns of each index. */
  readonly indexes: readonly (readonly string[])[];
  readonly build: Build;
  readonly settings: BuildSettings;
  /** False where a missing or invalid value kept something out of this model. */
  readonly complete: boolean;
  readonly at: Site;
}
