import { DpbError, isNamed, type NamedProduct, type Repo } from '#core';
import type { Draft } from '../draft.js';
import type { Columns } from './columns.js';
import type { Layout } from './layout.js';
import type { Artifacts, BuiltColumn } from './manifest.js';
import type { Ports } from './ports.js';
import type { ModelVersion, ResolvedNodes } from './resolved-nodes.js';
import type { Todo } from './todo.js';

/** What the steps of an import, an expose and a move work on. */
export interface Reshaping {
  readonly draft: Draft;
  /** The repo with all its products, before any part is written. */
  readonly repo: Repo;
  readonly layout: Layout;
  readonly resolved: ResolvedNodes;
  readonly artifacts: Artifacts | undefined;
  readonly ports: Ports;
  readonly todo: Todo;
  readonly columns: Columns;
  /** Where the names of a new table's columns come from, if the catalog and the SQL differ. */
  readonly namesFrom: 'catalog' | 'sql';
  /** The port for a new table of this relation. */
  portFor(modelVersion: ModelVersion): string;
  /** The columns to keep for private models. */
  readonly kept: ReadonlyMap<ModelVersion, readonly BuiltColumn[]>;
}

export function productAt(repo: Repo, folder: string): NamedProduct {
  const product = repo.product(folder);
  if (product === undefined || !isNamed(product)) throw new DpbError(`${folder} is no product that can be read`);
  return product;
}
