/** The kinds of task that Nx caches. Each belongs to one product. */
export const CACHED_WORK = ['validate', 'generate'] as const;
export type CachedWork = (typeof CACHED_WORK)[number];

/** The options of the executor `datapatchbay:task`. */
export type TaskOptions =
  | { readonly work: CachedWork; readonly product: string }
  | { readonly work: 'generate-dbt' }
  | { readonly work: 'aggregate'; readonly strict?: boolean };

export const TASK_EXECUTOR = 'datapatchbay:task';
