import type { Draft } from '../draft.js';
import type { Layout } from '../reshape/layout.js';
import type { ResolvedNodes } from '../reshape/resolved-nodes.js';
import type { Todo } from '../reshape/todo.js';
import type { Original } from './original.js';

/** What the steps of an import work on, until the products exist. */
export interface Importing {
  readonly draft: Draft;
  readonly original: Original;
  /** The original's parts. */
  readonly layout: Layout;
  /** The parts that the repo has besides. */
  readonly existing: Layout;
  readonly resolved: ResolvedNodes;
  readonly todo: Todo;
}
