import type { Duration } from './product.js';

/** What a product may know of a port that it reads. */
export interface PortRead {
  /** The folder of the product that offers it. */
  readonly product: string;
  readonly file: string;
  readonly freshness: Duration | undefined;
  /** Whether the port lists the reading product; `undefined` where that cannot be told. */
  readonly listsReader: boolean | undefined;
}

/**
 * Everything beyond its own folder and the root file that a product's checks and pipeline depend on.
 * It is plain JSON, so that a cache can hash it.
 */
export interface OutsideFacts {
  /** One for each `from` of the product. An unknown port comes with the fix to offer. */
  readonly reads: readonly ({ readonly from: string } & (
    | { readonly port: PortRead }
    | { readonly port: undefined; readonly fix: string }
  ))[];
  /** One for each `product:` reader of its ports; no role where there is no such product, or its role is unclear. */
  readonly readerRoles: readonly { readonly product: string; readonly role: string | undefined }[];
  /** What each executor's `outsideFacts` gave, by executor. */
  readonly executors: Readonly<Record<string, unknown>>;
}
