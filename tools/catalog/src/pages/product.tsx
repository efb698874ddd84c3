import type { VNode } from 'preact';
import type { CatalogPort, CatalogProduct, CatalogTable } from '#catalog';
import { counted, unique } from '#core';
import { hasPii, tableName, tablesOf } from '../model/platform.js';
import { usePlatform } from '../parts/context.js';
import { Deprecated, FileLink, NoRolesNotice, ProductLink, Roles } from '../parts/links.js';
import { Facts, Heading, NotFound } from '../parts/page.js';
import { BrokenRules, Health, LastPublish } from '../parts/status.js';
import { Markdown, summaryOf } from '../parts/text.js';
import { linkTo, type Route } from '../route.js';
import { kindLabel } from './home.js';
import { ProblemList } from './problems.js';

function Tables({ tables }: { tables: readonly CatalogTable[] }): VNode {
  if (tables.length === 0) return <p class="muted">It has no tables.</p>;
  return (
    <ul class="rows">
      {tables.map((table) => (
        <li key={table.name}>
          <span>
            <a href={linkTo('table', { name: tableName(table) })}>{table.name}</a>{' '}
            {hasPii(table) && <span class="badge pii">PII</span>} <Deprecated of={table} />
            <span class="summary">{summaryOf(table.description)}</span>
          </span>
          <span class="muted">{counted(table.columns.length, 'column')}</span>
        </li>
      ))}
    </ul>
  );
}

function Port({ product, port }: { product: CatalogProduct; port: CatalogPort }): VNode {
  return (
    <section class="card">
      <h3>{port.name}</h3>
      <Markdown text={port.description} />
      <Facts
        facts={[
          ['Promised freshness', port.freshness ?? 'No promise'],
          ['Last publish', <LastPublish key="publish" product={product} port={port} />],
          ['Readers', port.grants_known ? <Roles grants={port.grants} /> : 'Unknown: its file has an error'],
        ]}
      />
      <Tables tables={tablesOf(product, port)} />
    </section>
  );
}

function Neighbours({ product }: { product: CatalogProduct }): VNode {
  const consumers = unique(product.ports.flatMap((port) => port.read_by));
  return (
    <section class="card">
      <h2>Reads</h2>
      {product.reads.length + product.sources.length === 0 && <p class="muted">It has no inputs.</p>}
      <ul class="plain">
        {product.sources.map(({ name, source }) => (
          <li key={name}>
            {source ?? name} <span class="badge">Source</span>
          </li>
        ))}
        {product.reads.map(({ port, product: folder, sees_pii }) => (
          <li key={port}>
            {folder ? <ProductLink folder={folder} /> : port} {!folder && <span class="badge bad">No such port</span>}
            {sees_pii && <span class="badge pii">with PII</span>}
            {folder && folder !== port && <small>port {port}</small>}
          </li>
        ))}
      </ul>
      <h2>Read by</h2>
      {consumers.length === 0 && <p class="muted">No other product reads it.</p>}
      <ul class="plain">
        {consumers.map((folder) => (
          <li key={folder}>
            <ProductLink folder={folder} />
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Contacts({ product }: { product: CatalogProduct }): VNode {
  const { owner, technical_owner, contacts } = product;
  const { email, slack, github } = contacts;
  return (
    <Facts
      facts={[
        ['Owner', owner ? <a href={linkTo('', { owner })}>{owner}</a> : 'Unknown'],
        ['Technical owner', technical_owner],
        ['Email', email && <a href={`mailto:${encodeURIComponent(email).replace('%40', '@')}`}>{email}</a>],
        ['Slack', slack],
        ['GitHub', github],
      ]}
    />
  );
}

export function ProductPage({ route }: { route: Route }): VNode {
  const platform = usePlatform();
  const product = platform.product(route.params.get('name'));
  if (product === undefined) return <NotFound what="product" name={route.params.get('name')} />;
  const { folder, domain, kind, role } = product;
  const badges = (
    <>
      {kind && <span class="badge">{kindLabel(kind)}</span>}
      <Health product={product} />
    </>
  );
  return (
    <>
      <Heading
        title={folder}
        badges={badges}
        above={
          <>
            <a href={linkTo('')}>Products</a>
            {domain && (
              <>
                {' '}
                / <a href={linkTo('', { domain })}>{domain}</a>
              </>
            )}
          </>
        }
      >
        <a class="button" href={linkTo('lineage', { product: folder, open: folder })}>
          Show lineage
        </a>
      </Heading>
      <div class="split">
        <div>
          <Markdown text={product.description} />
          <BrokenRules rules={platform.statusOf(product)?.broken_rules ?? []} />
          <ProblemList problems={platform.catalog.problems.filter((problem) => problem.product === folder)} />
          <h2>Output ports</h2>
          <NoRolesNotice />
          {product.ports.length === 0 && <p class="empty">It publishes nothing.</p>}
          {product.ports.map((port) => (
            <Port key={port.name} product={product} port={port} />
          ))}
          {product.sources.length > 0 && <h2>Sources, which only this product reads</h2>}
          {product.sources.map((source) => (
            <section key={source.name} class="card">
              <h3>{source.name}</h3>
              <Markdown text={source.description} />
              <Facts
                facts={[
                  ['From', source.source],
                  ['Schedule', source.schedule && <code>{source.schedule}</code>],
                ]}
              />
              <Tables tables={tablesOf(product, source, false)} />
            </section>
          ))}
        </div>
        <div class="side">
          <section class="card">
            <h2>Whom to ask</h2>
            <Contacts product={product} />
          </section>
          <Neighbours product={product} />
          <section class="card">
            <Facts
              facts={[
                ['Runs as', role && <Roles grants={[{ role }]} />],
                ['Defined in', <FileLink key="file" file={product.file} />],
              ]}
            />
          </section>
        </div>
      </div>
    </>
  );
}
