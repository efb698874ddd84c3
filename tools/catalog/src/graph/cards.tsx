import type { VNode } from 'preact';
import type { CatalogProduct } from '#catalog';
import { counted } from '#core';
import { hasPii, tableName } from '../model/platform.js';
import { usePlatform } from '../parts/context.js';
import { linkTo, linkWith, type Route } from '../route.js';
import type { Box } from './arrange.js';
import type { SceneTable } from './scene.js';

interface CardProps {
  readonly route: Route;
  readonly box: Box;
}

function styleOf({ x, y, width, height }: Box): Record<string, string> {
  return { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
}

const classes = (names: Readonly<Record<string, unknown>>): string =>
  Object.keys(names)
    .filter((name) => names[name])
    .join(' ');

function toggling(route: Route, id: string): string {
  const open = route.params.getAll('open');
  return linkWith(route, { open: open.includes(id) ? open.filter((other) => other !== id) : [...open, id] });
}

function PageLink({ href, name }: { href: string; name: string }): VNode {
  return (
    <a class="page-link" href={href}>
      <svg viewBox="0 0 16 16" width="14" height="14" role="img">
        <title>Page of {name}</title>
        <path d="M5 11l6-6M6 5h5v5" fill="none" stroke="currentColor" stroke-width="1.5" />
      </svg>
    </a>
  );
}

export function ProductCard({
  route,
  box,
  product,
  isOpen,
  isFocus,
}: CardProps & { product: CatalogProduct; isOpen: boolean; isFocus: boolean }): VNode {
  const { folder, owner, tables } = product;
  return (
    <div class={classes({ node: true, focus: isFocus, unknown: !product.complete })} style={styleOf(box)}>
      <div class="head">
        <a class="toggle" href={toggling(route, folder)} aria-expanded={isOpen} title={folder}>
          <strong>{folder}</strong>
          <small>
            {tables.some(hasPii) && <span class="pii-mark">PII </span>}
            {counted(tables.length, 'table')}
            {owner && ` · ${owner}`}
          </small>
        </a>
        <PageLink href={linkTo('product', { name: folder })} name={folder} />
      </div>
    </div>
  );
}

export function TableCard({
  route,
  box,
  table,
  chosen,
}: CardProps & { table: SceneTable; chosen: string | undefined }): VNode {
  const { name, label, relation, isOpen, isLit } = table;
  const contract = usePlatform().table(name)?.table;
  const reason = relation ? relation.reason : 'the repo does not describe it';
  const kind = contract ? (contract.published ? 'port' : 'private') : (relation?.kind ?? 'unknown');
  return (
    <div class={classes({ table: true, unknown: reason, lit: isLit })} style={styleOf(box)}>
      <div class="head">
        <a
          class="toggle"
          href={toggling(route, name)}
          aria-expanded={isOpen}
          title={reason ? `${name} is not traced: ${reason}` : name}
        >
          <strong>{label}</strong>
        </a>
        <span class="kind">{kind}</span>
        {contract && <PageLink href={linkTo('table', { name: tableName(contract) })} name={name} />}
      </div>
      {table.columns.map((column) => {
        const { pii, unknown } = relation?.columns.find((one) => one.name === column.name) ?? {};
        const isChosen = column.name === chosen;
        return (
          <a
            key={column.name}
            class={classes({ column: true, lit: column.isLit })}
            href={linkWith(
              route,
              isChosen ? { table: undefined, column: undefined } : { table: name, column: column.name },
            )}
            aria-current={isChosen || undefined}
            title={column.name}
          >
            <span>{column.name}</span>
            {pii && <span class="pii-mark">PII</span>}
            {unknown && (
              <span class="kind" title="What it is made from is unknown">
                ?
              </span>
            )}
          </a>
        );
      })}
    </div>
  );
}
