import type { VNode } from 'preact';
import type { CatalogTable } from '#catalog';
import { counted } from '#core';
import { tablesOf } from '../model/platform.js';
import { usePlatform } from '../parts/context.js';
import { NoRolesNotice, ProductLink, TableLink } from '../parts/links.js';
import { Heading, NotFound, useFirst } from '../parts/page.js';
import { linkTo } from '../route.js';

function PiiColumns({ table, seesPii }: { table: CatalogTable; seesPii: boolean }): VNode {
  const marked = table.columns.filter(({ pii }) => pii);
  if (marked.length === 0) return <span class="muted">None marked</span>;
  return (
    <p class="badges">
      <span class={`badge ${seesPii ? 'pii' : 'good'}`}>{seesPii ? 'Sees the values' : 'Gets NULL'}</span>
      {marked.map(({ name }) => (
        <a key={name} href={linkTo('access', { relation: table.relation, column: name })}>
          {name}
        </a>
      ))}
    </p>
  );
}

export function RolePage({ role }: { role: string }): VNode {
  const platform = usePlatform();
  const [grants = [], owned = []] = [platform.grantsByRole().get(role), platform.productsByRole().get(role)];
  const readable = [
    ...grants.flatMap(({ product, port, pii }) =>
      tablesOf(product, port).map((table) => ({ product, table, pii, as: 'Reader' })),
    ),
    ...owned.flatMap((product) => product.tables.map((table) => ({ product, table, pii: true, as: 'Builds it' }))),
  ];
  const [shown, more] = useFirst(readable, 100);
  if (grants.length + owned.length === 0) return <NotFound what="role" name={role} />;
  const seen = readable.flatMap(({ table, pii }) => table.columns.filter((column) => pii && column.pii));
  const isUnsure = platform.catalog.products.some(({ ports }) => ports.some((port) => !port.grants_known));
  return (
    <>
      <Heading
        title={role}
        above={
          <>
            <a href={linkTo('access')}>Access</a> / Role
          </>
        }
      />
      <p>
        This role can read {counted(readable.length, 'table')}, and sees the values of{' '}
        {counted(seen.length, 'PII column')}.
        {owned.length > 0 && ' It is a product’s role, so it also reads all else in that product’s private schema.'}
      </p>
      {isUnsure && <p class="notice warn">An error hides the readers of some ports, so it may be able to read more.</p>}
      <NoRolesNotice />
      <table class="card">
        <thead>
          <tr>
            <th scope="col">Table</th>
            <th scope="col">Product</th>
            <th scope="col">PII columns</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ product, table, pii, as }) => (
            <tr key={`${table.relation} ${as}`}>
              <th scope="row">
                <TableLink relation={table.relation} />
                <small>{as}</small>
              </th>
              <td>
                <ProductLink folder={product.folder} />
              </td>
              <td>
                <PiiColumns table={table} seesPii={pii} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}
