import type { NamedProduct } from '#core';
import type { Draft } from '../draft.js';
import type { Original, Remark } from './original.js';
import type { Renaming } from './renaming.js';

/** What each part of an import works with. */
export interface Migration {
  readonly draft: Draft;
  readonly product: NamedProduct;
  readonly original: Original;
  readonly renaming: Renaming;
  /** The name that a model, seed, source or test gets in the shared dbt project. */
  newName(old: string): string;
  readonly remark: Remark;
  /** Like `remark`, for a file that was written. */
  readonly todo: Remark;
}
