import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Lineage } from '../model/lineage.js';
import { linkTo } from '../route.js';
import { useLineage } from './context.js';
import { Dotted } from './text.js';

interface HeadingProps {
  readonly title: string;
  /** What stands above the title: its kind, or the way to it. */
  readonly above?: ComponentChildren;
  readonly badges?: ComponentChildren;
  readonly children?: ComponentChildren;
}

export function Heading({ title, above, badges, children: actions }: HeadingProps): VNode {
  useEffect(() => {
    document.title = `${title} · Data catalog`;
  }, [title]);
  return (
    <div class="heading">
      <div>
        {above && <p class="above">{above}</p>}
        <h1>
          <Dotted name={title} />
        </h1>
        {badges && <p class="badges">{badges}</p>}
      </div>
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

export function NotFound({ what, name }: { what: string; name: string | null }): VNode {
  return (
    <>
      <Heading title={`No such ${what}`} />
      <p class="empty">
        This catalog has no {what} called <code>{name}</code>. It may have been renamed or removed.{' '}
        <a href={linkTo('', { q: name ?? '' })}>Search for it</a>.
      </p>
    </>
  );
}

export function Facts({ facts }: { facts: readonly (readonly [string, ComponentChildren])[] }): VNode {
  const stated = facts.filter(([, value]) => value !== undefined && value !== false);
  return (
    <dl class="facts">
      {stated.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Shows the first items of a list that may have thousands. */
export function useFirst<T>(items: readonly T[], step: number): [readonly T[], VNode | false] {
  const [count, setCount] = useState(step);
  const more = items.length > count && (
    <button type="button" class="more" onClick={() => setCount(count * 3)}>
      Show more ({(items.length - count).toLocaleString('en')} left)
    </button>
  );
  return [items.slice(0, count), more];
}

export function WithLineage({ children }: { children: (lineage: Lineage) => VNode }): VNode {
  const lineage = useLineage();
  if (lineage === 'loading')
    return (
      <p class="empty" role="status">
        Loading the lineage…
      </p>
    );
  if (lineage === 'missing') return <p class="notice bad">The file lineage.js is missing. Publish the whole folder.</p>;
  return children(lineage);
}
