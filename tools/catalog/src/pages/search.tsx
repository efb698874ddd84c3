import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { counted, memoizeWeakly } from '#core';
import { type Platform, tableName } from '../model/platform.js';
import { type Hit, Search } from '../model/search.js';
import { usePlatform } from '../parts/context.js';
import { Heading, useFirst } from '../parts/page.js';
import { summaryOf } from '../parts/text.js';
import { linkTo } from '../route.js';

const searchOf = memoizeWeakly((platform: Platform) => new Search(platform));

/** Starts to index once the page has been drawn, and draws it again when all is indexed. */
export function useSearch(): Search | undefined {
  const platform = usePlatform();
  const [{ search }, setState] = useState<{ search?: Search }>({});
  useEffect(() => {
    const started = searchOf(platform);
    setState({ search: started });
    started.whenComplete.then(() => setState({ search: started }));
  }, [platform]);
  return search;
}

function Result({ hit: { product, table, column } }: { hit: Hit }): VNode {
  const link = table
    ? linkTo('table', { name: tableName(table), column: column?.name })
    : linkTo('product', { name: product.folder });
  const within = table && (column ? tableName(table) : product.folder);
  return (
    <li>
      <a href={link}>
        <span class="kind">{(column && 'Column') ?? (table && 'Table') ?? 'Product'}</span>
        <span>
          <strong>{(column ?? table)?.name ?? product.folder}</strong>
          {within && <span class="muted"> in {within}</span>} {column?.pii && <span class="badge pii">PII</span>}
          {table?.published === false && <span class="badge">Private</span>}
          {(column?.deprecated ?? table?.deprecated) && <span class="badge warn">Deprecated</span>}
          <span class="summary">{summaryOf((column ?? table ?? product).description)}</span>
        </span>
      </a>
    </li>
  );
}

export function SearchResults({ query, search }: { query: string; search: Search | undefined }): VNode {
  const isComplete = search?.isComplete;
  const hits = useMemo(() => search?.find(query) ?? [], [query, search, isComplete]);
  const [shown, more] = useFirst(hits, 30);
  return (
    <>
      <Heading title="Search" />
      <p class="muted" role="status" aria-busy={!isComplete}>
        {counted(hits.length, 'result')} for “{query}”{!isComplete && ' so far; the rest is being indexed'}
      </p>
      {hits.length === 0 && isComplete && <p class="empty">No name or description has these words. Try fewer.</p>}
      {hits.length > 0 && (
        <ul class="results card">
          {shown.map((hit) => (
            <Result key={`${hit.product.folder} ${hit.table?.name} ${hit.column?.name}`} hit={hit} />
          ))}
        </ul>
      )}
      {more}
    </>
  );
}
