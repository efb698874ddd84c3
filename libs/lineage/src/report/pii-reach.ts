import { grantsOf, groupBy, memoize, type Repo, readsOf, roleOf } from '#core';
import { columnName, possibleOrigins } from '../graph.js';
import type { Place, Relation, RelationColumn } from '../model.js';
import type { PiiPlace, PiiReach } from './types.js';

interface Holder {
  readonly relation: Relation;
  readonly column: Place & Pick<RelationColumn, 'name' | 'pii'>;
}

function nameOf({ relation, column }: Holder): string {
  return `${relation.name}.${column.name}`;
}

function portOf({ kind, name }: Relation): string | undefined {
  return kind === 'port' ? name.slice(0, name.indexOf('.')) : undefined;
}

function seers(repo: Repo, { relation, column }: Holder): string[] | null {
  if (relation.product === null) return null;
  const port = repo.product(relation.product)?.outputs.find(({ name }) => name === portOf(relation));
  if (port === undefined) return [roleOf(repo, relation.product) ?? relation.product];
  return grantsOf(repo, port).flatMap(({ role, pii }) => (pii || column.pii !== true ? role : []));
}

/** Gives the columns that get a column's values in one step. */
function stepper(repo: Repo, relations: readonly Relation[]): (from: Holder) => Holder[] {
  const steps = relations.flatMap((relation) =>
    relation.columns.flatMap((column) =>
      column.from.filter(({ flow }) => flow !== 'counted').map((origin) => ({ origin, to: { relation, column } })),
    ),
  );
  const byOrigin = groupBy(steps, ({ origin }) => columnName(origin));
  const unknown = relations.filter(({ columns }) => columns.some((column) => column.unknown !== undefined));
  const byPossibleOrigin = groupBy(
    unknown.flatMap((relation) => {
      const to = { relation, column: { name: '*', file: relation.file, line: relation.line } };
      return possibleOrigins(relation).map((origin) => ({ origin, to }));
    }),
    ({ origin }) => columnName(origin),
  );
  const unmasked = memoize(
    (reader: string) => new Set(readsOf(repo, reader).flatMap(({ from, port }) => (port?.seesPii ? from : []))),
  );
  return (from) => {
    const [port, { name, product }] = [portOf(from.relation), from.relation];
    const isMasked = ({ relation: { product: reader } }: Holder): boolean =>
      port !== undefined &&
      from.column.pii === true &&
      reader !== null &&
      reader !== product &&
      !unmasked(reader).has(port);
    return [byOrigin, byPossibleOrigin]
      .flatMap((index) => [nameOf(from), `${name}.*`].flatMap((origin): { to: Holder }[] => index.get(origin) ?? []))
      .map(({ to }) => to)
      .filter((to) => !isMasked(to));
  };
}

/** Every place that each PII column reaches, across products. A mask stops it, and so does `pii: false`. */
export function piiReach(repo: Repo, relations: readonly Relation[]): PiiReach[] {
  const next = stepper(repo, relations);
  const follow = (start: Holder): Map<string, { holder: Holder; from: string | null }> => {
    const reached = new Map([[nameOf(start), { holder: start, from: null as string | null }]]);
    for (const [from, { holder }] of reached) {
      for (const to of holder.column.pii === false || holder.column.name === '*' ? [] : next(holder)) {
        if (!reached.has(nameOf(to))) reached.set(nameOf(to), { holder: to, from });
      }
    }
    return reached;
  };
  const marked = relations.flatMap((relation) =>
    relation.columns.filter(({ pii }) => pii && relation.kind !== 'port').map((column) => ({ relation, column })),
  );
  const origins = new Map<string, ReturnType<typeof follow>>();
  const covered = new Set<string>();
  for (const start of marked) {
    if (covered.has(nameOf(start))) continue;
    const reached = follow(start);
    for (const name of reached.keys()) {
      covered.add(name);
      origins.delete(name);
    }
    origins.set(nameOf(start), reached);
  }
  return [...origins].map(([origin, reached]) => ({
    column: origin,
    places: [...reached].map(([column, { holder, from }]): PiiPlace => {
      const { file, line, pii = null } = holder.column;
      return { column, from, product: holder.relation.product, file, line, pii, seen_by: seers(repo, holder) };
    }),
  }));
}
