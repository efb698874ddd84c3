import { type Product, type ProductInput, portsReadBy, type Repo, type Table } from '#core';

export interface PortTable {
  readonly input: ProductInput;
  readonly port: string;
  readonly table: Table;
}

/** The tables of the ports that a product reads, by `port.table`. */
export function tablesReadBy(repo: Repo, product: Product): Map<string, PortTable> {
  const tables = portsReadBy(repo, product).flatMap(({ port }) => {
    const input = product.inputs.filter((one) => one.form === 'product').find(({ from }) => from === port.name);
    return input
      ? port.tables.map((table) => [`${port.name}.${table.name}`, { input, port: port.name, table }] as const)
      : [];
  });
  return new Map(tables);
}
