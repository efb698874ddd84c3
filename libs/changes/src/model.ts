import type { Position, Problem, Repo } from '#core';
import type { MergeBase } from './git/merge-base.js';
import type { ChangeClass, ChangeKind } from './rules.js';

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
}

/** Finds the dbt models that read a table of an output port. */
export type DbtLookup = (repo: Repo, port: string, table: string) => readonly DbtModel[];

/** Whom a change concerns. */
export interface Reach {
  /** Those that read the port themselves. */
  readonly products: readonly ReachedProduct[];
  readonly roles: readonly string[];
  /** Those that read them in turn, nearest first. */
  readonly downstream: readonly DownstreamProduct[];
  readonly dbtModels: readonly DbtModel[];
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
  readonly kind: ChangeKind;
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
