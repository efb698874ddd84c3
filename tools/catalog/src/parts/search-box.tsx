import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { go, linkTo, type Route } from '../route.js';

const results = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('.results a')];

/** `/` goes to the box, the arrows move through the results, and Enter opens the first. */
function moveFocus(event: KeyboardEvent, box: HTMLInputElement): void {
  const stops = [box, ...results()];
  const at = stops.indexOf(event.target as HTMLElement);
  const isShortcut = event.key === '/' && !event.ctrlKey && !event.metaKey && event.target !== box;
  const step = at < 0 ? undefined : { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (isShortcut) box.select();
  else if (step) stops[at + step]?.focus();
  else if (event.key === 'Enter' && event.target === box) stops[1]?.click();
  else return;
  if (isShortcut) box.focus();
  if (event.key === 'Enter' && stops.length > 1) box.blur();
  event.preventDefault();
}

export function SearchBox({ route }: { route: Route }): VNode {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (box.current) moveFocus(event, box.current);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  const query = route.params.get('q');
  return (
    <search>
      <input
        ref={box}
        id="search"
        type="search"
        aria-label="Search products, tables and columns"
        placeholder="Search products, tables and columns"
        autocomplete="off"
        spellcheck={false}
        value={query ?? ''}
        onInput={(event) => go(linkTo('', { q: event.currentTarget.value }), { replace: query !== null })}
      />
      <kbd title="Press / to search">/</kbd>
    </search>
  );
}
