import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { CatalogColumn, CatalogPort, CatalogRule, CatalogTable } from '#catalog';
import { sqlIdentifier } from '#core';
import { hasPii, type TablePlace, tableName } from '../model/platform.js';
import { usePlatform } from '../parts/context.js';
import { Deprecated, FileLink, NoRolesNotice, ProductLink, Roles } from '../parts/links.js';
import { Facts, Heading, NotFound } from '../parts/page.js';
import { BrokenRules, LastPublish } from '../parts/status.js';
import { Markdown, Snippet } from '../parts/text.js';
import { linkTo, type Route } from '../route.js';
import { Contacts } from './product.js';

function ruleText({ rule, terms }: CatalogRule): string {
  return `${rule.replaceAll('_', ' ')}${terms.length > 0 ? ` (${terms.join(', ')})` : ''}`;
}

function Rules({ rules = [] }: { rules: readonly CatalogRule[] | undefined }): VNode {
  return (
    <>
      {rules.map((rule) => (
        <span key={ruleText(rule)} class="badge rule">
          {ruleText(rule)}
          {{ error: '', warning: ' (only warns)', none: ' (not checked)' }[rule.severity]}
        </span>
      ))}
    </>
  );
}

function ColumnRow({
  table,
  column,
  isChosen,
}: {
  table: CatalogTable;
  column: CatalogColumn;
  isChosen: boolean;
}): VNode {
  const row = useRef<HTMLTableRowElement>(null);
  useEffect(() => {
    if (isChosen) row.current?.scrollIntoView({ block: 'center' });
  }, [isChosen]);
  const { name, type, pii } = column;
  return (
    <tr ref={row} class={isChosen ? 'chosen' : undefined}>
      <th scope="row">
        {name}
        <code class="type">{type}</code>
      </th>
      <td>
        <Markdown text={column.description} />
        <p class="badges">
          {pii && <span class="badge pii">PII</span>}
          {pii === false && <span class="badge good">Declared safe</span>}
          {name === table.freshness_column && <span class="badge">Tells freshness</span>}
          <Deprecated of={column} />
          <Rules rules={column.rules} />
        </p>
      </td>
      <td class="follow">
        <a href={linkTo('lineage', { table: table.relation, column: name })} aria-label={`Lineage of ${name}`}>
          Lineage
        </a>
        {pii && (
          <a href={linkTo('access', { relation: table.relation, column: name })} aria-label={`Who sees ${name}`}>
            Who sees
          </a>
        )}
      </td>
    </tr>
  );
}

function queryOf(table: CatalogTable): string {
  const columns = table.columns.map(({ name }) => sqlIdentifier(name)).join(',\n  ');
  return `select\n  ${columns || '*'}\nfrom ${sqlIdentifier(...tableName(table).split('.'))}\nlimit 100;`;
}

function Access({ place: { table, product }, port }: { place: TablePlace; port: CatalogPort }): VNode {
  return (
    <section class="card">
      <h2>Who may read it</h2>
      <NoRolesNotice />
      {port.grants_known ? <Roles grants={port.grants} /> : <p>Unknown: the port’s file has an error.</p>}
      {hasPii(table) && <p class="muted">PII columns are NULL for every role that does not see PII.</p>}
      <h2>To get access</h2>
      <p>
        Add your role to <FileLink file={port.file} />, and ask {product.owner ?? 'the owner'} to approve.
      </p>
      <Snippet label="the lines for access" text={'access:\n  readers:\n    - your_role'} />
      {hasPii(table) && (
        <p class="muted">
          To see PII, add it under <code>pii_readers</code> instead.
        </p>
      )}
    </section>
  );
}

export function TablePage({ route }: { route: Route }): VNode {
  const platform = usePlatform();
  const place = platform.table(route.params.get('name'));
  if (place === undefined) return <NotFound what="table" name={route.params.get('name')} />;
  const { product, table, port } = place;
  const rows = port && platform.portStatusOf(product, port)?.tables.find((one) => one.table === table.name)?.rows;
  const badges = (
    <>
      <span class="badge">{port ? 'Published' : 'Private'}</span>
      {hasPii(table) && <span class="badge pii">PII</span>}
      {!table.complete && <span class="badge bad">Incomplete: its file has an error</span>}
      <Deprecated of={table} />
    </>
  );
  return (
    <>
      <Heading
        title={tableName(table)}
        badges={badges}
        above={
          <>
            <a href={linkTo('')}>Products</a> / <ProductLink folder={product.folder} />
          </>
        }
      >
        <a class="button" href={linkTo('lineage', { product: product.folder, open: [product.folder, table.relation] })}>
          Show lineage
        </a>
      </Heading>
      <div class="split">
        <div>
          <Markdown text={table.description} />
          <BrokenRules
            rules={platform.statusOf(product)?.broken_rules.filter((broken) => broken.table === table.name) ?? []}
          />
          <h2>Columns</h2>
          <table class="card">
            <thead>
              <tr>
                <th scope="col">Name and type</th>
                <th scope="col">Meaning and rules</th>
                <th scope="col">Follow</th>
              </tr>
            </thead>
            <tbody>
              {table.columns.map((column) => (
                <ColumnRow
                  key={column.name}
                  table={table}
                  column={column}
                  isChosen={column.name === route.params.get('column')}
                />
              ))}
            </tbody>
          </table>
          {table.rules.length > 0 && (
            <>
              <h2>Rules of the table</h2>
              <p class="badges">
                <Rules rules={table.rules} />
              </p>
            </>
          )}
          <h2>Query</h2>
          <Snippet label="the query" text={queryOf(table)} />
        </div>
        <div class="side">
          {port ? (
            <Access place={place} port={port} />
          ) : (
            <section class="card">
              <h2>Who may read it</h2>
              <p>No port publishes this table, so only its product reads it.</p>
              {product.role && <Roles grants={[{ role: product.role, pii: hasPii(table) }]} />}
            </section>
          )}
          <section class="card">
            <Facts
              facts={[
                ['Promised freshness', port && (port.freshness ?? 'No promise')],
                ['Last publish', port && <LastPublish product={product} port={port} />],
                ['Rows', rows?.toLocaleString('en')],
                ['Built with', table.executor],
                ['Defined in', <FileLink key="file" file={table.file} />],
              ]}
            />
          </section>
          <section class="card">
            <h2>Whom to ask</h2>
            <Contacts product={product} />
          </section>
        </div>
      </div>
    </>
  );
}
