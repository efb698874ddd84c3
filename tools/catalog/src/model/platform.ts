import type {
  CatalogGrant,
  CatalogPort,
  CatalogProduct,
  CatalogTable,
  PortStatus,
  ProductStatus,
  SiteData,
} from '#catalog';
import { groupBy, lazy } from '#core';

export interface TablePlace {
  readonly product: CatalogProduct;
  readonly table: CatalogTable;
  /** `undefined` for a table that is not published. */
  readonly port: CatalogPort | undefined;
}

export interface HeldGrant extends CatalogGrant {
  readonly product: CatalogProduct;
  readonly port: CatalogPort;
}

/** The name under which people query a table. */
export function tableName({ published, port, name, relation }: CatalogTable): string {
  return published ? `${port}.${name}` : relation;
}

export function hasPii({ columns }: CatalogTable): boolean {
  return columns.some(({ pii }) => pii);
}

export function tablesOf(product: CatalogProduct, port: { readonly name: string }, published = true): CatalogTable[] {
  return product.tables.filter((table) => table.port === port.name && table.published === published);
}

/** The catalog's data, with what the pages look up in it. */
export class Platform {
  readonly catalog: SiteData['catalog'];
  readonly tables: readonly TablePlace[];
  private readonly byFolder: ReadonlyMap<string, CatalogProduct>;
  private readonly byRelation: ReadonlyMap<string, TablePlace>;

  constructor(private readonly data: SiteData) {
    this.catalog = data.catalog;
    this.tables = data.catalog.products.flatMap((product) =>
      product.tables.map((table) => ({
        product,
        table,
        port: table.published ? product.ports.find(({ name }) => name === table.port) : undefined,
      })),
    );
    this.byFolder = new Map(data.catalog.products.map((product) => [product.folder, product]));
    this.byRelation = new Map(
      this.tables.flatMap((place) => [
        [place.table.relation, place] as const,
        [tableName(place.table), place] as const,
      ]),
    );
  }

  product(folder: string | null | undefined): CatalogProduct | undefined {
    return this.byFolder.get(folder ?? '');
  }

  /** By its private or its published name. */
  table(name: string | null): TablePlace | undefined {
    return this.byRelation.get(name ?? '');
  }

  readonly grantsByRole = lazy(() => {
    const grants = this.catalog.products.flatMap((product) =>
      product.ports.flatMap((port) => port.grants.map((grant): HeldGrant => ({ ...grant, product, port }))),
    );
    return groupBy(grants, ({ role }) => role);
  });

  readonly productsByRole = lazy(() => groupBy(this.catalog.products, ({ role }) => role));

  private readonly statuses = lazy(() => groupBy(this.catalog.status?.products ?? [], ({ product }) => product));

  statusOf({ folder }: CatalogProduct): ProductStatus | undefined {
    return this.statuses().get(folder)?.[0];
  }

  portStatusOf(product: CatalogProduct, { name }: CatalogPort): PortStatus | undefined {
    return this.statusOf(product)?.ports.find(({ port }) => port === name);
  }

  fileUrl(file: string): string {
    return `${this.data.sourceUrl.replace(/\/$/, '')}/${file.split('/').map(encodeURIComponent).join('/')}`;
  }
}
