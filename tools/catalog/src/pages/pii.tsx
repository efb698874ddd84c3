import type { VNode } from 'preact';
import { counted } from '#core';
import { type ColumnId, columnName } from '#lineage';
import type { Lineage } from '../model/lineage.js';
import { type Arrival, piiReach } from '../model/pii-reach.js';
import { tableName } from '../model/platform.js';
import { usePlatform } from '../parts/context.js';
import { FileLink, NoRolesNotice, Roles, TableLink } from '../parts/links.js';
import { Heading, NotFound, useFirst, WithLineage } from '../parts/page.js';
import { linkTo } from '../route.js';

const STATES: Readonly<Record<Arrival['state'], { label: string; look: string }>> = {
  marked: { label: 'Marked as PII', look: 'pii' },
  safe: { label: 'Declared safe', look: 'good' },
  unmarked: { label: 'Not marked', look: 'warn' },
  masked: { label: 'Arrives as NULL', look: 'good' },
  unknown: { label: 'Unknown', look: 'unknown' },
};

function Audience({ arrival: { relation, state }, lineage }: { arrival: Arrival; lineage: Lineage }): VNode {
  const platform = usePlatform();
  const product = platform.product(lineage.relation(relation)?.product);
  const port = platform.table(relation)?.port;
  if (state === 'masked') return <span class="muted">Nobody</span>;
  if (product === undefined) return <>Unknown: it lies outside the products</>;
  const readers = port?.grants.filter(({ pii }) => pii || state !== 'marked') ?? [];
  const roles = [...readers.map(({ role }) => role), ...(product.role ? [product.role] : [])];
  return (
    <>
      <Roles grants={[...new Set(roles)].map((role) => ({ role }))} />
      {port?.grants_known === false && <small>and maybe others: the port’s file has an error</small>}
    </>
  );
}

function ArrivalRow({ arrival, lineage }: { arrival: Arrival; lineage: Lineage }): VNode {
  const { relation, column, state, isCertain } = arrival;
  const file = usePlatform().table(relation)?.table.file;
  return (
    <tr>
      <th scope="row">
        <TableLink relation={relation} column={column === '*' ? undefined : column} />
      </th>
      <td>
        <span class={`badge ${STATES[state].look}`}>{STATES[state].label}</span>
        {state === 'unknown' && <small>Any column may hold it, because {lineage.relation(relation)?.reason}.</small>}
        {state !== 'unknown' && !isCertain && <small>It may get here, through code that cannot be followed.</small>}
        {state === 'safe' && file && (
          <small>
            in <FileLink file={file} />
          </small>
        )}
      </td>
      <td>
        <Audience arrival={arrival} lineage={lineage} />
      </td>
    </tr>
  );
}

function Reach({ start, lineage }: { start: ColumnId; lineage: Lineage }): VNode {
  const arrivals = piiReach(usePlatform(), lineage, start);
  const [shown, more] = useFirst(arrivals, 100);
  const reached = arrivals.slice(1).filter(({ state }) => state !== 'masked');
  const unsure = reached.filter(({ isCertain }) => !isCertain).length;
  return (
    <>
      <p>
        It reaches {counted(reached.length - unsure, 'other column')}
        {unsure > 0 && `, and may reach ${counted(unsure, 'more place')}`}.
      </p>
      <table class="card">
        <thead>
          <tr>
            <th scope="col">Place</th>
            <th scope="col">What it is there</th>
            <th scope="col">Who sees it there</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((arrival) => (
            <ArrivalRow key={columnName(arrival)} arrival={arrival} lineage={lineage} />
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}

export function PiiPage({ relation, column }: ColumnId): VNode {
  const table = usePlatform().table(relation)?.table;
  if (!table?.columns.some(({ name, pii }) => name === column && pii))
    return <NotFound what="PII column" name={column} />;
  return (
    <>
      <Heading
        title={`${tableName(table)}.${column}`}
        above={
          <>
            <a href={linkTo('access')}>Access</a> / PII column
          </>
        }
      >
        <a class="button" href={linkTo('lineage', { table: relation, column })}>
          Show lineage
        </a>
      </Heading>
      <NoRolesNotice />
      <WithLineage>{(lineage) => <Reach start={lineage.columnId(relation, column)} lineage={lineage} />}</WithLineage>
    </>
  );
}
