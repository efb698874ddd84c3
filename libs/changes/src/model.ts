import type { Position, Problem } from '#core';
import type { MergeBase } from './git/merge-base.js';

export type ChangeClass = 'breaking' | 'access' | 'safe';

export interface ReachedProduct {
  readonly product: string;
  readonly owner: string | undefined;
  readonly technicalOwner: string | undefined;
}

export interface DownstreamProduct extends ReachedProduct {
  /** The nearer product that it reads. */
  readonly via: string;
}

export interface DbtModel {
  readonly product: string;
  readonly model: string;
  readonly file: string;
  readonly line: number;
  /** Whether it reads the changed port itself. */
  readonly isDirect: boolean;
}

/** Whom a change concerns. */
export interface Reach {
  /** Those that use what changed. */
  readonly products: readonly ReachedProduct[];
  readonly roles: readonly string[];
  /** Those that use what is made from it, nearest first. */
  readonly downstream: readonly DownstreamProduct[];
  readonly dbtModels: readonly DbtModel[];
  /** The columns of output ports that are made from it, or `port.table` where all of a table's are. Nearest first. */
  readonly columns: readonly string[];
}

/** What a change is about, as far down as it goes. A root setting has none of these. */
export interface Place {
  readonly product?: string;
  readonly port?: string;
  readonly table?: string;
  readonly column?: string;
}

export interface Change extends Position {
  /** Made of the kind and of names alone, so that it survives edits and rebases. */
  readonly id: string;
  /** The id of its rule. */
  readonly kind: string;
  readonly class: ChangeClass;
  readonly place: Place;
  readonly message: string;
  /** What is left to do, or worth knowing. */
  readonly notes: readonly string[];
  readonly reach: Reach;
  /** The reason for which a breaking change was accepted. */
  readonly accepted?: string;
}

export interface Diff {
  /** False on a breaking change that is not accepted, and on an error among `problems`. */
  readonly ok: boolean;
  readonly base: MergeBase;
  readonly productsChecked: number;
  /** Breaking ones first, then access, then safe; each class by file and line. */
  readonly changes: readonly Change[];
  /** What kept something from being compared or accepted. */
  readonly problems: readonly Problem[];
}

export function blocks(change: Change): boolean {
  return change.class === 'breaking' && change.accepted === undefined;
}
