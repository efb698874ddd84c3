import type { FileTree } from '../../syntax/files/file-tree.js';
import type { Problem } from '../../syntax/problems/problem.js';
import type { NamedProduct, Product } from '../product.js';
import type { Repo } from '../repo.js';
import type { RootSettings } from '../settings.js';
import type { Table, TableRule } from '../table.js';
import type { Registry } from './integration.js';
import type { PythonCall } from './python-call.js';
import type { Rule } from './rule.js';

/** A product with the settings and integrations that apply to it. */
export interface ProductContext<P extends Product = Product> {
  readonly product: P;
  readonly root: RootSettings;
  readonly registry: Registry;
  /** Only paths inside the product's folder may be read. */
  readonly files: FileTree;
}

/** A file that generation wants to exist, with its whole text. */
export interface GeneratedFile {
  readonly path: string;
  readonly text: string;
  /** Set for an edit of a hand-written file, which has no header. */
  readonly handWritten?: true;
}

export interface FileChanges {
  /** Every file that should exist, changed or not. */
  readonly write: readonly GeneratedFile[];
  readonly remove: readonly string[];
  /** The user's own files, whose content is written elsewhere. `remove` only takes generated ones. */
  readonly removeHandWritten?: readonly string[];
}

export interface BuildStep {
  /** Such as `build_orders`. */
  readonly id: string;
  readonly tables: readonly string[];
  /** Tables of the product that must have passed their audits first. */
  readonly needs: readonly string[];
  /** True where the step tests its tables itself, so that they get no audit step. */
  readonly auditsItself: boolean;
  readonly call: PythonCall;
  /** The `sql` rules that are templates, each with the name under which the step records the rule's compiled SQL. */
  readonly compiledRules?: ReadonlyMap<TableRule, string>;
}

/**
 * The rules of an executor, which usually hold their own checks. The hooks may report rules that hold none.
 * Both are called for every product, also for one that has no table of this executor.
 */
export interface ExecutorChecks<Facts = unknown> {
  readonly rules: readonly Rule[];
  /** What the two hooks below need from outside the product's folder, as plain JSON. */
  outsideFacts?(repo: Repo, product: Product): Facts;
  /** Rules of scope `product`. */
  product?(context: ProductContext, facts: Facts): Problem[];
  /** Rules of scope `both`. */
  boundary?(context: ProductContext, facts: Facts): Problem[];
  /** Rules of scope `product` on committed files. Skipped while the product's YAML has an error, or it is refused. */
  committedFiles?(context: ProductContext<NamedProduct>): Problem[];
  /** Rules of scope `repo`. */
  repo?(repo: Repo): Problem[];
}

/** Files that an executor keeps in the repo, shared between products. */
export interface CommittedFiles {
  /** Whether generating this product alone refreshes them. */
  concern(context: ProductContext): boolean;
  /** Covers every product whose files can be worked out, and leaves the others' files alone. */
  changes(repo: Repo): FileChanges;
}

/** Builds tables. */
export interface Executor<Facts = unknown> {
  readonly name: string;
  /** Whether its steps run under the tables' `runtime`, rather than always in the orchestrator's process. */
  readonly usesRuntime: boolean;
  /** Set where its tool works out the order of tables, so that `needs` is neither read nor checked. */
  readonly ordersItself?: true;
  /** Called for a valid product, with those of its tables that this executor builds. */
  steps(context: ProductContext<NamedProduct>, tables: readonly Table[]): BuildStep[];
  /** The columns, as `table.column`, whose every origin its own rules have followed. `pii-not-carried` skips them. */
  tracedColumns?(repo: Repo, product: Product): readonly string[];
  readonly checks?: ExecutorChecks<Facts>;
  readonly committedFiles?: CommittedFiles;
}
