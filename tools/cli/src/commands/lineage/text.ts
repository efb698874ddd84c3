import { printable } from '#core';
import type { LineageReport, PiiPlace, PiiReach, Place, ReportedRelation, Step } from '#lineage';
import { inColumns } from '../../formats/columns.js';

const FLOWS: Readonly<Record<Step['flow'], string>> = {
  copied: 'copied',
  derived: 'derived',
  counted: 'counted',
  filter: 'chooses rows',
  unknown: 'unknown',
};

function placeOf({ file, line }: Place): string {
  return `${file}:${line}`;
}

function section(heading: string, rows: readonly string[][]): string {
  return [printable(heading), ...inColumns(rows.length > 0 ? rows : [['nothing']], '  ')].join('\n');
}

function stepRows(steps: readonly Step[]): string[][] {
  return steps.map((step) => [step.from, '->', step.to, FLOWS[step.flow], placeOf(step)]);
}

function seers({ column, pii, seen_by: roles }: PiiPlace): string {
  const who = roles === null ? 'outside the products' : `seen by ${roles.join(', ') || 'no reader'}`;
  if (column.endsWith('.*')) return `perhaps, ${who}`;
  return pii === false ? `declared safe, ${who}` : who;
}

function piiSection({ column, places }: PiiReach): string {
  return section(
    column,
    places.map((place) => [place.column, seers(place), placeOf(place)]),
  );
}

function relationSection(relation: ReportedRelation): string {
  const { name, kind, columns, filters, reason } = relation;
  const made = columns.filter(({ from }) => from.length > 0).map((one) => [one.name, '<-', one.from.join(', ')]);
  const rows = filters.length > 0 ? [...made, ['(rows)', '<-', filters.join(', ')]] : made;
  const lines = [`${name}  ${kind}  ${placeOf(relation)}`, ...(reason === null ? [] : [`  unknown because ${reason}`])];
  return [...lines.map(printable), ...inColumns(rows, '  ')].join('\n');
}

export function lineageText({ relations, target, upstream = [], downstream = [], pii }: LineageReport): string {
  if (pii) return pii.map(piiSection).join('\n\n') || `no PII${target === undefined ? '' : ` reaches ${target}`}`;
  if (target === undefined)
    return relations.map(relationSection).join('\n\n') || 'no tables yet; `dpb new` adds a product';
  return `${section(`${target} comes from`, stepRows(upstream))}\n\n${section(`${target} goes to`, stepRows(downstream))}`;
}

export function unknownText({ relations }: LineageReport): string {
  const rows = relations.map((relation) => [relation.name, placeOf(relation), relation.reason ?? '']);
  return inColumns(rows).join('\n') || 'nothing is unknown';
}
