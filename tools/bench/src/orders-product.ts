export const ORDERS_COLUMNS: readonly object[] = [
  { name: 'id', type: 'bigint', rules: ['not_null'] },
  { name: 'email', type: 'text', pii: true },
  { name: 'amount', type: 'numeric(10, 2)', rules: ['not_null'] },
  { name: 'placed_at', type: 'timestamp' },
];

/** The files of a product with one large table. `table` overrides keys of its file. `build.py` does nothing. */
export function ordersProduct(name: string, table: object = {}, settings: object = {}): Record<string, string> {
  const [folder, dir] = [`sa_${name}`, `data-products/sa_${name}`];
  const yaml = (content: object): string => JSON.stringify({ schema_version: 1, ...content });
  return {
    [`${dir}/dataproduct.yaml`]: yaml({
      name,
      kind: 'source-aligned',
      owner: 'Shop team',
      outputs: [folder],
      ...settings,
    }),
    [`${dir}/outputs/${folder}/port.yaml`]: yaml({ access: { readers: ['analyst'] } }),
    [`${dir}/outputs/${folder}/orders.yaml`]: yaml({
      name: 'orders',
      columns: ORDERS_COLUMNS,
      rules: [{ rule: 'primary_key', columns: ['id'] }],
      build: { entrypoint: 'build.py:build' },
      ...table,
    }),
    [`${dir}/build.py`]: 'def build():\n    pass\n',
  };
}
