import { type ColumnId, columnName } from '#lineage';
import type { Lineage, Step } from './lineage.js';
import type { Platform } from './platform.js';

/** A place that a PII column gets to. */
export interface Arrival extends ColumnId {
  /** `masked` where only NULL arrives. `unknown` is a table whose code can read the value, but cannot be followed. */
  readonly state: 'marked' | 'safe' | 'unmarked' | 'masked' | 'unknown';
  /** False where the way there leads through unknown code. */
  readonly isCertain: boolean;
}

function markOf(lineage: Lineage, { relation, column }: ColumnId): boolean | undefined {
  return lineage.relation(relation)?.columns.find(({ name }) => name === column)?.pii;
}

/** Who builds a model outside the products is not known, so no mask is relied on there. */
function isMasked(platform: Platform, lineage: Lineage, { from, to, viaPort }: Step): boolean {
  const reader = platform.product(lineage.relation(to.relation)?.product);
  const place = platform.table(from.relation);
  if (!viaPort || !reader || !place || !markOf(lineage, from)) return false;
  if (!platform.catalog.has_roles) return true;
  return reader !== place.product && !reader.reads.some(({ port, sees_pii }) => port === place.table.port && sees_pii);
}

function stateOf(pii: boolean | undefined): Arrival['state'] {
  if (pii === undefined) return 'unmarked';
  return pii ? 'marked' : 'safe';
}

function arrivalsBy(platform: Platform, lineage: Lineage, step: Step, isCertain: boolean): Arrival[] {
  const { to, flow } = step;
  if (flow === 'counted' || flow === 'filter') return [];
  if (isMasked(platform, lineage, step)) return [{ ...to, state: 'masked', isCertain }];
  if (flow !== 'unknown') return [{ ...to, state: stateOf(markOf(lineage, to)), isCertain }];
  const stated =
    lineage.relation(to.relation)?.columns.filter(({ pii, unknown }) => unknown && pii !== undefined) ?? [];
  return [
    { ...to, state: 'unknown', isCertain: false },
    ...stated.map(({ name, pii }) => ({ ...to, column: name, state: stateOf(pii), isCertain: false })),
  ];
}

/** A place may be reached in several ways, and the one that says most about the value counts. */
function weightOf({ state, isCertain }: Arrival): number {
  if (state === 'masked') return 0;
  return isCertain ? 2 : 1;
}

/** Every place that a marked column reaches, nearest first, beginning with itself. */
export function piiReach(platform: Platform, lineage: Lineage, start: ColumnId): Arrival[] {
  const pending: Arrival[] = [{ ...start, state: 'marked', isCertain: true }];
  const reached = new Map<string, Arrival>();
  for (const arrival of pending) {
    const known = reached.get(columnName(arrival));
    if (known && weightOf(known) >= weightOf(arrival)) continue;
    reached.set(columnName(arrival), arrival);
    if (arrival.state !== 'marked' && arrival.state !== 'unmarked') continue;
    for (const step of lineage.stepsFrom(arrival))
      pending.push(...arrivalsBy(platform, lineage, step, arrival.isCertain));
  }
  return [...reached.values()];
}
