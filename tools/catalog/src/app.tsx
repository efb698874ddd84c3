import type { ComponentType, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { counted } from '#core';
import { AccessPage } from './pages/access.js';
import { HomePage } from './pages/home.js';
import { LineagePage } from './pages/lineage.js';
import { ProblemsPage } from './pages/problems.js';
import { ProductPage } from './pages/product.js';
import { TablePage } from './pages/table.js';
import { usePlatform } from './parts/context.js';
import { NotFound } from './parts/page.js';
import { SearchBox } from './parts/search-box.js';
import { ThemeSwitch } from './parts/theme-switch.js';
import { linkTo, type Route, useRoute } from './route.js';

const PAGES = new Map<string, ComponentType<{ route: Route }>>([
  ['', HomePage],
  ['product', ProductPage],
  ['table', TablePage],
  ['lineage', LineagePage],
  ['access', AccessPage],
  ['problems', ProblemsPage],
]);

const SECTIONS = [
  { page: '', label: 'Products' },
  { page: 'lineage', label: 'Lineage' },
  { page: 'access', label: 'Access' },
];

export function App(): VNode {
  const route = useRoute();
  const { problems } = usePlatform().catalog;
  const main = useRef<HTMLElement>(null);
  const Page = PAGES.get(route.page);
  const subject = [route.page, ...['name', 'role', 'relation'].map((key) => route.params.get(key))].join();
  useLayoutEffect(() => {
    if (!route.params.has('column') || route.page !== 'table') scrollTo(0, 0);
    // The link that had the focus is gone. A search, which changes the page too, keeps it.
    if (document.activeElement?.id !== 'search') main.current?.focus({ preventScroll: true });
  }, [subject]);

  const errors = problems.filter(({ severity }) => severity === 'error').length;
  const current = (page: string): 'page' | undefined => (route.page === page ? 'page' : undefined);
  return (
    <>
      <header class="top">
        <a class="brand" href={linkTo('')}>
          Data catalog
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map(({ page, label }) => (
            <a key={page} href={linkTo(page)} aria-current={current(page)}>
              {label}
            </a>
          ))}
          {problems.length > 0 && (
            <a href={linkTo('problems')} aria-current={current('problems')}>
              Problems <span class={`badge ${errors > 0 ? 'bad' : 'warn'}`}>{problems.length}</span>
            </a>
          )}
        </nav>
        <SearchBox route={route} />
        <ThemeSwitch />
      </header>
      <main ref={main} tabIndex={-1} class={route.page === 'lineage' ? 'wide' : undefined}>
        {errors > 0 && route.page !== 'problems' && (
          <p class="notice bad">
            The repo has <a href={linkTo('problems')}>{counted(errors, 'error')}</a>, so this catalog may be incomplete
            and the warehouse may differ from it.
          </p>
        )}
        {Page ? <Page route={route} /> : <NotFound what="page" name={route.page} />}
      </main>
    </>
  );
}
