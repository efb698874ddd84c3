import { type Grant, grantsOf, memoizeWeakly, type OutputPort, type Repo, type Site } from '#core';
import type { Place } from '../model.js';
import { type Comparison, type KeptPort, portsAt } from './comparison.js';
import { pair } from './difference.js';

/** A role that gains or loses a port, or only the port's PII. */
export interface GrantChange {
  readonly place: Place;
  readonly at: Site;
  /** As it is after a gain, and before a loss. */
  readonly grant: Grant;
}

export interface Loss extends GrantChange {
  readonly stillReads: boolean;
}

/** The roles that see NULL in the port's PII columns. */
export function maskedRoles(repo: Repo, port: OutputPort): string[] {
  return grantsOf(repo, port).flatMap(({ role, pii }) => (pii ? [] : [role]));
}

function gain(place: Place, port: OutputPort, grant: Grant): GrantChange {
  return { place, grant, at: grant.readers.find(({ pii }) => pii === grant.pii)?.at ?? port.at };
}

function beyond(old: readonly Grant[], now: readonly Grant[]): Grant[] {
  const { added, kept } = pair(old, now, ({ role }) => role);
  return [...added, ...kept.filter(({ before, after }) => after.pii && !before.pii).map(({ after }) => after)];
}

/** A table that moves to another port of its product takes that port's readers, which neither port's file shows. */
function gainsOfMovedTables({ repos }: Comparison, { place, products, after: port }: KeptPort): GrantChange[] {
  return port.tables.flatMap((table) => {
    const former = products.before.outputs.find(({ tables }) => tables.some(({ name }) => name === table.name));
    if (former === undefined || former.name === port.name) return [];
    const gained = beyond(grantsOf(repos.before, former), grantsOf(repos.after, port));
    return gained.map((grant) => ({ place: { ...place, table: table.name }, grant, at: table.at.child('name') }));
  });
}

/** By role, so that a changed role template counts and another spelling of the same role does not. */
export const gainsOf = memoizeWeakly((comparison: Comparison): GrantChange[] => {
  const { repos, kept, added } = comparison;
  const gains = (place: Place, before: OutputPort | undefined, after: OutputPort): GrantChange[] =>
    beyond(grantsOf(repos.before, before), grantsOf(repos.after, after)).map((grant) => gain(place, after, grant));
  return [
    ...added
      .filter(({ place }) => place.table === undefined)
      .flatMap(({ place }) =>
        portsAt(repos.after, place).flatMap((port) => gains({ ...place, port: port.name }, undefined, port)),
      ),
    ...kept.ports.flatMap((ports) => [
      ...gains(ports.place, ports.before, ports.after),
      ...gainsOfMovedTables(comparison, ports),
    ]),
  ];
});

export const lossesOf = memoizeWeakly(({ repos, kept }: Comparison): Loss[] =>
  kept.ports.flatMap(({ place, before, after }) => {
    const now = grantsOf(repos.after, after);
    const roles = new Set(now.map(({ role }) => role));
    return beyond(now, grantsOf(repos.before, before)).map((grant) => {
      const at = after.at.child('access').child(grant.pii ? 'pii_readers' : 'readers');
      return { place, at, grant, stillReads: roles.has(grant.role) };
    });
  }),
);
