import { exampleRepo } from '#core/testing';

const SALES = 'data-products/agg_jaffle_sales';
export const CUSTOMERS_PORT = 'data-products/sa_jaffle_customers/outputs/sa_jaffle_customers';

/** The example, in which the sales product reads `email`: as it is, hashed and declared safe, and counted. */
export function repoWithPiiFlow({ seesPii = true } = {}) {
  const repo = exampleRepo()
    .replace(
      `${SALES}/models/agg_jaffle_sales__customer_sales.sql`,
      'customers.city,\n',
      'customers.city,\n    max(customers.email) as contact,\n    md5(max(customers.email)) as contact_hash,\n    count(customers.email) as contacts,\n',
    )
    .replace(
      `${SALES}/outputs/agg_jaffle_sales/customer_sales.yaml`,
      '  - name: orders\n',
      '  - { name: contact, type: text, pii: true }\n  - { name: contact_hash, type: text, pii: false }\n  - { name: contacts, type: bigint }\n  - name: orders\n',
    );
  const [port, reader] = [`${CUSTOMERS_PORT}/port.yaml`, '    - product: agg_jaffle_sales\n'];
  return seesPii ? repo : repo.replace(port, reader, '').replace(port, '  pii_readers:', `${reader}  pii_readers:`);
}

/** As the operator's `status --json` prints it. */
export const STATUS = {
  ok: false,
  checked_at: '2027-01-05T06:00:00+00:00',
  products: [
    {
      product: 'sa_jaffle_customers',
      ok: false,
      last_run: { outcome: 'failed', steps: [{ id: 'build', error: 'no row for secret@example.com' }] },
      broken_rules: [
        {
          table: 'customers',
          rule: 'customers.email: unique',
          severity: 'error',
          count: 2,
          message: 'secret',
          query: 'select secret',
        },
      ],
      ports: [
        {
          port: 'sa_jaffle_customers',
          late: true,
          tables: [{ table: 'customers', rows: 1200, published_at: '2027-01-03T05:30:00.123456+00:00' }],
        },
      ],
    },
  ],
};
