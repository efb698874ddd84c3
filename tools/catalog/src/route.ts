import { useEffect, useState } from 'preact/hooks';

// The view is in the fragment, which works on file:// and below any path of a static host.

export interface Route {
  readonly page: string;
  readonly params: URLSearchParams;
}

export type Params = Readonly<Record<string, string | readonly string[] | undefined>>;

export function linkTo(page: string, params: Params = {}): string {
  const pairs = Object.entries(params).flatMap(([key, value = []]) => [value].flat().map((one) => [key, one]));
  const query = new URLSearchParams(pairs.filter(([, value]) => value !== '')).toString();
  return `#/${page}${query && `?${query}`}`;
}

/** The same page, with some parameters changed. */
export function linkWith({ page, params }: Route, changes: Params): string {
  return linkTo(page, {
    ...Object.fromEntries([...params.keys()].map((key) => [key, params.getAll(key)])),
    ...changes,
  });
}

function currentRoute(): Route {
  const [page = '', query] = location.hash.replace(/^#\/?/, '').split(/\?(.*)/s);
  return { page, params: new URLSearchParams(query) };
}

/** With `replace`, the back button skips the view that is left, as it should each letter of a search. */
export function go(link: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', link);
  dispatchEvent(new Event('hashchange'));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
