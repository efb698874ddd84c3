import type { VNode } from 'preact';
import type { CatalogGrant, Deprecation } from '#catalog';
import { tableName } from '../model/platform.js';
import { linkTo } from '../route.js';
import { usePlatform } from './context.js';
import { Dotted } from './text.js';

export function ProductLink({ folder }: { folder: string }): VNode {
  return <a href={linkTo('product', { name: folder })}>{folder}</a>;
}

/** A model without a table file has no page of its own, and leads to the lineage. */
export function TableLink({ relation, column }: { relation: string; column?: string | undefined }): VNode {
  const place = usePlatform().table(relation);
  const name = place ? tableName(place.table) : relation;
  return (
    <a href={place ? linkTo('table', { name, column }) : linkTo('lineage', { table: relation, column })}>
      <Dotted name={column === undefined ? name : `${name}.${column}`} />
    </a>
  );
}

export function FileLink({ file, line }: { file: string; line?: number }): VNode {
  return (
    <a title={file} href={`${usePlatform().fileUrl(file)}${line ? `#L${line}` : ''}`}>
      {line ? `${file}:${line}` : file.split('/').at(-1)}
    </a>
  );
}

export function Roles({ grants }: { grants: readonly (Pick<CatalogGrant, 'role'> & Partial<CatalogGrant>)[] }): VNode {
  if (grants.length === 0) return <span class="muted">Nobody</span>;
  return (
    <ul class="chips">
      {grants.map(({ role, pii }) => (
        <li key={role}>
          <a href={linkTo('access', { role })}>
            {role}
            {pii && <span class="badge pii">sees PII</span>}
          </a>
        </li>
      ))}
    </ul>
  );
}

export function Deprecated({ of: { deprecated, replaced_by } }: { of: Deprecation }): VNode | null {
  if (deprecated === undefined) return null;
  return (
    <span class="badge warn">
      Deprecated: may go from {deprecated}
      {replaced_by && `; use ${replaced_by}`}
    </span>
  );
}

export function NoRolesNotice(): VNode | null {
  const { has_roles, warehouse } = usePlatform().catalog;
  if (has_roles) return null;
  return (
    <p class="notice warn">
      The warehouse {warehouse} has no roles, so these lists have no effect there. PII is NULL in every port, and
      whoever can open the database can read the private tables.
    </p>
  );
}
