import type { VNode } from 'preact';
import type { CatalogProduct } from '#catalog';
import { counted, groupBy, sortedBy } from '#core';
import { hasPii } from '../model/platform.js';
import { usePlatform } from '../parts/context.js';
import { Heading, useFirst } from '../parts/page.js';
import { Health } from '../parts/status.js';
import { summaryOf, Time } from '../parts/text.js';
import { go, linkTo, linkWith, type Route } from '../route.js';
import { SearchResults, useSearch } from './search.js';

const FACETS = { domain: 'Domain', kind: 'Kind', owner: 'Owner' } as const;
type Facet = keyof typeof FACETS;
const facets = Object.keys(FACETS) as Facet[];

export function kindLabel(kind: string): string {
  return kind.replace(/[_-]/g, ' ');
}

function Filter({ facet, route }: { facet: Facet; route: Route }): VNode {
  const groups = groupBy(usePlatform().catalog.products, (product) => product[facet] ?? '');
  groups.delete('');
  return (
    <label>
      {FACETS[facet]}
      <select
        value={route.params.get(facet) ?? ''}
        onChange={(event) => go(linkWith(route, { [facet]: event.currentTarget.value }))}
      >
        <option value="">All</option>
        {sortedBy(groups, ([name]) => name).map(([name, products]) => (
          <option key={name} value={name}>
            {name} ({products.length})
          </option>
        ))}
      </select>
    </label>
  );
}

function ProductCard({ product }: { product: CatalogProduct }): VNode {
  const published = product.tables.filter((table) => table.published);
  return (
    <li class="card product">
      <h3>
        <a href={linkTo('product', { name: product.folder })}>{product.folder}</a>
      </h3>
      <p class="summary">{summaryOf(product.description) || 'No description.'}</p>
      <p class="badges">
        {product.kind && <span class="badge">{kindLabel(product.kind)}</span>}
        {published.some(hasPii) && <span class="badge pii">PII</span>}
        <Health product={product} />
      </p>
      <p class="foot">
        <span>{product.owner ?? 'No owner'}</span>
        <span>{counted(published.length, 'table')}</span>
      </p>
    </li>
  );
}

function Products({ route }: { route: Route }): VNode {
  const { catalog, tables } = usePlatform();
  const isChosen = (product: CatalogProduct): boolean =>
    facets.every((facet) => !route.params.has(facet) || product[facet] === route.params.get(facet));
  const chosen = sortedBy(catalog.products.filter(isChosen), ({ domain }) => domain ?? '\uffff');
  const [shown, more] = useFirst(chosen, 60);
  const columns = tables.flatMap(({ table }) => (table.published ? table.columns : []));
  const totals = {
    'Data products': catalog.products.length,
    'Published tables': tables.filter(({ table }) => table.published).length,
    Columns: columns.length,
    'PII columns': columns.filter(({ pii }) => pii).length,
  };
  return (
    <>
      <dl class="totals">
        {Object.entries(totals).map(([label, total]) => (
          <div key={label} class="card">
            <dt>{label}</dt>
            <dd>{total.toLocaleString('en')}</dd>
          </div>
        ))}
      </dl>
      <div class="filters">
        {facets.map((facet) => (
          <Filter key={facet} facet={facet} route={route} />
        ))}
      </div>
      {chosen.length === 0 && (
        <p class="empty">
          No product fits all of these filters. <a href={linkTo('')}>Show all</a>.
        </p>
      )}
      <div class="domains">
        {[...groupBy(shown, ({ domain }) => domain)].map(([domain, products]) => (
          <section key={domain}>
            <h2>{domain ?? 'Without a domain'}</h2>
            <ul class="cards">
              {products.map((product) => (
                <ProductCard key={product.folder} product={product} />
              ))}
            </ul>
          </section>
        ))}
      </div>
      {more}
    </>
  );
}

export function HomePage({ route }: { route: Route }): VNode {
  const { products, status, problems } = usePlatform().catalog;
  const search = useSearch();
  const query = route.params.get('q')?.trim();
  if (query) return <SearchResults query={query} search={search} />;
  return (
    <>
      <Heading title="Data products">
        {status && (
          <span class="muted">
            Status as read at <Time iso={status.checked_at} />
          </span>
        )}
      </Heading>
      {products.length > 0 && <Products route={route} />}
      {products.length === 0 && (
        <p class="empty">
          {problems.some(({ severity }) => severity === 'error') ? (
            'No data product could be read.'
          ) : (
            <>
              This repo has no data products yet. Add one with <code>dpb new</code>.
            </>
          )}
        </p>
      )}
    </>
  );
}
