import type { VNode } from 'preact';
import { counted, sortedBy, unique } from '#core';
import { tableName } from '../model/platform.js';
import { usePlatform } from '../parts/context.js';
import { NoRolesNotice } from '../parts/links.js';
import { Heading, useFirst } from '../parts/page.js';
import { linkTo, type Route } from '../route.js';
import { PiiPage } from './pii.js';
import { RolePage } from './role.js';

function RoleList(): VNode {
  const platform = usePlatform();
  const [grants, owners] = [platform.grantsByRole(), platform.productsByRole()];
  const names = unique([...grants.keys(), ...owners.keys()].filter((role) => role !== undefined));
  // People's roles go before those of the products.
  const [shown, more] = useFirst(
    sortedBy(names, (role) => `${owners.has(role)} ${role}`),
    40,
  );
  return (
    <section>
      <h2>What can a role read?</h2>
      {names.length === 0 && <p class="empty">No port lists a reader.</p>}
      <ul class="rows card">
        {shown.map((role) => (
          <li key={role}>
            <span>
              <a href={linkTo('access', { role })}>{role}</a> {owners.has(role) && <span class="badge">Product</span>}{' '}
              {grants.get(role)?.some(({ pii }) => pii) && <span class="badge pii">sees PII</span>}
            </span>
            <span class="muted">{counted(grants.get(role)?.length ?? 0, 'port')}</span>
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}

function PiiList(): VNode {
  const marked = usePlatform().tables.flatMap(({ table }) =>
    table.columns.filter(({ pii }) => pii).map(({ name }) => ({ table, column: name })),
  );
  const [shown, more] = useFirst(marked, 40);
  return (
    <section>
      <h2>Where does a PII column go?</h2>
      {marked.length === 0 && <p class="empty">No column is marked as PII.</p>}
      <ul class="rows card">
        {shown.map(({ table, column }) => (
          <li key={`${table.relation}.${column}`}>
            <a href={linkTo('access', { relation: table.relation, column })}>
              {tableName(table)}.<strong>{column}</strong>
            </a>
            <span class="muted">{table.published ? 'Published' : 'Private'}</span>
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}

export function AccessPage({ route: { params } }: { route: Route }): VNode {
  const [role, relation, column] = [params.get('role'), params.get('relation'), params.get('column')];
  if (role !== null) return <RolePage role={role} />;
  if (relation !== null && column !== null) return <PiiPage relation={relation} column={column} />;
  return (
    <>
      <Heading title="Access" />
      <p class="muted">
        This is what the contracts grant. Who belongs to a role is set in the warehouse, whose administrators can read
        everything.
      </p>
      <NoRolesNotice />
      <div class="halves">
        <RoleList />
        <PiiList />
      </div>
    </>
  );
}
