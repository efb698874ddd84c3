import type { VNode } from 'preact';
import type { BrokenRule, CatalogPort, CatalogProduct } from '#catalog';
import { counted } from '#core';
import { usePlatform } from './context.js';
import { Time } from './text.js';

/** What is wrong with a product, as far as the repo and the status tell. */
export function Health({ product }: { product: CatalogProduct }): VNode {
  const status = usePlatform().statusOf(product);
  const broken = status?.broken_rules.length ?? 0;
  return (
    <>
      {!product.complete && <span class="badge bad">Incomplete</span>}
      {status?.ports.some(({ late }) => late) && <span class="badge bad">Late</span>}
      {(status?.last_run === 'failed' || status?.last_run === 'died') && (
        <span class="badge bad">Last run {status.last_run}</span>
      )}
      {broken > 0 && <span class="badge warn">{counted(broken, 'broken rule')}</span>}
    </>
  );
}

export function LastPublish({ product, port }: { product: CatalogProduct; port: CatalogPort }): VNode {
  const platform = usePlatform();
  const status = platform.portStatusOf(product, port);
  if (platform.catalog.status === undefined) return <span class="muted">Unknown: this catalog has no status</span>;
  if (status === undefined) return <span class="muted">Unknown: the status lacks this port</span>;
  return (
    <>
      {status.published_at ? <Time iso={status.published_at} /> : 'Never'}{' '}
      {status.late && <span class="badge bad">Late</span>}
      {status.late === false && port.freshness && <span class="badge good">On time</span>}
      <small>
        as read at <Time iso={platform.catalog.status.checked_at} />
      </small>
    </>
  );
}

export function BrokenRules({ rules }: { rules: readonly BrokenRule[] }): VNode | null {
  if (rules.length === 0) return null;
  return (
    <div class="notice warn">
      The last run found broken rules.
      <ul>
        {rules.map(({ rule, severity, count }) => (
          <li key={rule}>
            <code>{rule}</code> ({severity}
            {count !== undefined && `, count ${count.toLocaleString('en')}`})
          </li>
        ))}
      </ul>
    </div>
  );
}
