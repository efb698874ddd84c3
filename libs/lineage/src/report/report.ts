import { DpbError, quoted, type Repo, suggest } from '#core';
import { allRelations, columnGraph, columnName, type Edge } from '../graph.js';
import type { ColumnId, Lineage, Relation } from '../model.js';
import { piiReach } from './pii-reach.js';
import type { LineageOptions, LineageReport, PiiReach, ReportedRelation, Step } from './types.js';

type ByName = ReadonlyMap<string, Relation>;

function reported({ columns, filters, uses: _uses, ...relation }: Relation): ReportedRelation {
  return {
    ...relation,
    columns: columns.map(({ name, from, pii = null, unknown = null, file, line }) => {
      return { name, from: from.map(columnName), pii, unknown, file, line };
    }),
    filters: filters.map(columnName),
  };
}

function findTarget(relations: ByName, target: string): ColumnId {
  if (relations.has(target)) return { relation: target, column: '*' };
  const relation = [...relations.values()].find(({ name }) => target.startsWith(`${name}.`));
  if (relation === undefined) {
    const table = target.split('.', 2).join('.');
    const fix = suggest(table, relations.keys(), 'name one as PORT.TABLE; `dpb lineage` alone lists them');
    throw new DpbError(`there is no table ${quoted(table)}; ${fix}`);
  }
  const [column, names] = [target.slice(relation.name.length + 1), relation.columns.map(({ name }) => name)];
  if (names.includes(column) || names.includes('*')) return { relation: relation.name, column };
  const fix = suggest(column, names, 'leave the column out to see them all');
  throw new DpbError(`${relation.name} has no column ${quoted(column)}; ${fix}`);
}

function stepOf(relations: ByName, { from, to, flow }: Edge): Step[] {
  const relation = relations.get(to.relation);
  if (relation === undefined) return [];
  const made =
    flow === 'filter' || flow === 'unknown' ? undefined : relation.columns.find(({ name }) => name === to.column);
  const used = relation.uses.find((use) => columnName(use) === columnName(from));
  const { file, line } = made ?? { file: relation.file, line: used?.line ?? relation.line };
  return [{ from: columnName(from), to: columnName(to), flow, product: relation.product, file, line }];
}

function passesThrough({ places }: PiiReach, { relation, column }: ColumnId): boolean {
  return places.some((place) =>
    column === '*'
      ? place.column.startsWith(`${relation}.`)
      : [column, '*'].some((name) => place.column === `${relation}.${name}`),
  );
}

/** What `dpb lineage --json` prints. Throws a `DpbError` for a target that does not exist. */
export function lineageReport(repo: Repo, lineage: Lineage, { target, pii, unknown }: LineageOptions): LineageReport {
  const all = allRelations(lineage);
  const shown = (relations: readonly Relation[]): ReportedRelation[] =>
    relations.filter(({ resolved }) => !unknown || !resolved).map(reported);
  if (target === undefined) return { ok: true, relations: shown(all), ...(pii && { pii: piiReach(repo, all) }) };

  const byName = new Map(all.map((relation) => [relation.name, relation]));
  const start = findTarget(byName, target);
  const graph = columnGraph(all);
  const [upstream, downstream] = [graph.upstream(start), graph.downstream(start)];
  const onWay = new Set(
    [start, ...upstream.map(({ from }) => from), ...downstream.map(({ to }) => to)].map(({ relation }) => relation),
  );
  return {
    ok: true,
    relations: shown(all.filter(({ name }) => onWay.has(name))),
    target,
    upstream: upstream.flatMap((edge) => stepOf(byName, edge)),
    downstream: downstream.flatMap((edge) => stepOf(byName, edge)),
    ...(pii && { pii: piiReach(repo, all).filter((reach) => passesThrough(reach, start)) }),
  };
}
