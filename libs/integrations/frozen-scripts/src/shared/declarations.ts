import { type NamedProduct, sqlLiteral } from '#core';

/** The first line of the comment on all that a product publishes. It is stored in warehouses: never change it. */
function stampOf(folder: string): string {
  return `Managed by datapatchbay for ${folder}.`;
}

/** Nothing where there are no rows. Each value is SQL. */
export function insertRows(table: string, rows: readonly (readonly string[])[]): string[] {
  if (rows.length === 0) return [];
  return [`INSERT INTO ${table} VALUES\n${rows.map((row) => `  (${row.join(', ')})`).join(',\n')};`];
}

/** Fills the tables `dpb_product` and `dpb_column`, from which a warehouse's static SQL learns what the files say. */
export function declareProduct({ folder, names, settings, outputs }: NamedProduct): string[] {
  const { role, privateSchema, publishedSchema } = names;
  const product = [folder, stampOf(folder), role, privateSchema, publishedSchema, settings.publish.value];
  const columns = outputs.flatMap((port) =>
    port.tables.flatMap((table) =>
      table.columns.map(({ name, type, pii }, index) => [port.name, table.name, index + 1, name, type, pii === true]),
    ),
  );
  return [
    '-- declarations: what the files of this product say.',
    ...insertRows('dpb_product (folder, stamp, role, private_schema, published_schema, mode)', [
      product.map(sqlLiteral),
    ]),
    ...insertRows(
      'dpb_column (port, table_name, position, name, type, is_pii)',
      columns.map((column) => column.map(sqlLiteral)),
    ),
  ];
}

/** A deleted product declares nothing, so all that bears its stamp is left over. */
export function declareRetired(folder: string, stateSchema: string | undefined): string {
  const chosen = stateSchema === undefined ? 'NULL' : sqlLiteral(stateSchema);
  return `INSERT INTO dpb_product (folder, stamp) VALUES (${sqlLiteral(folder)}, ${sqlLiteral(stampOf(folder))});
CREATE OR REPLACE TEMP VIEW dpb_state_schema AS SELECT CAST(${chosen} AS text) AS chosen FROM dpb_product;`;
}
