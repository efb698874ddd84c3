import { type Column, type OutputPort, quoted, type Table } from '#core';
import { maskedRoles } from '../grants.js';
import type { Place } from '../model.js';
import { typesOf } from '../types/parse.js';
import { relateTypes } from '../types/relate.js';
import { byName, type Comparison, type Difference, pair, the, type Versions } from './difference.js';
import { compareColumnRules, compareTableRules } from './rules.js';
import { addition, compareDeprecations, compareDescriptions, removal } from './shared.js';

const TYPE_KINDS = { same: 'type-respelled', wider: 'type-widened', other: 'type-changed' } as const;

function compareTypes({ repos }: Comparison, place: Place, { before, after }: Versions<Column>): Difference[] {
  // An invalid type at the base is empty, and has its own warning.
  if (before.type === after.type || before.type === '') return [];
  const relation = relateTypes(before.type, after.type, typesOf(repos.after));
  return [
    {
      kind: TYPE_KINDS[relation],
      place,
      at: after.at.child('type'),
      message: `the type of ${the(place)} went from ${quoted(before.type)} to ${quoted(after.type)}`,
    },
  ];
}

function comparePii(
  { repos }: Comparison,
  place: Place,
  ports: Versions<OutputPort>,
  columns: Versions<Column>,
): Difference[] {
  const isPii = columns.after.pii === true;
  if (isPii === (columns.before.pii === true)) return [];
  const news = isPii ? 'is now PII, so all but the PII readers get NULL' : 'is no longer PII, so every reader sees it';
  const message = `${the(place)} ${news}`;
  const roles = maskedRoles(repos.after, ports.after);
  return [{ kind: isPii ? 'pii-added' : 'pii-removed', place, at: columns.after.at.child('pii'), message, roles }];
}

function compareColumns(
  comparison: Comparison,
  tablePlace: Place,
  ports: Versions<OutputPort>,
  tables: Versions<Table>,
): Difference[] {
  const { before, after } = tables;
  const placeOf = ({ name }: Column): Place => ({ ...tablePlace, column: name });
  const { removed, added, kept } = pair(before.columns, after.columns, byName);
  return [
    ...removed.map((column) => {
      const [deprecated] = [column.deprecated, before.deprecated].filter((date) => date !== undefined).sort();
      const successor = added.find((other) => other === after.columns[before.columns.indexOf(column)]);
      return {
        ...removal('column-removed', placeOf(column), after.at.child('columns'), {
          deprecated,
          today: comparison.today,
        }),
        note: successor && `if it was renamed to ${quoted(successor.name)}, keep both and deprecate the old one`,
      };
    }),
    ...added.map((column) => addition('column-added', placeOf(column), column.at)),
    ...kept.flatMap((columns) => {
      const place = placeOf(columns.after);
      return [
        ...compareTypes(comparison, place, columns),
        ...comparePii(comparison, place, ports, columns),
        ...compareColumnRules(place, tables, columns),
        ...compareDescriptions(place, columns),
        ...compareDeprecations(place, columns),
      ];
    }),
  ];
}

function compareFreshnessColumns(place: Place, { before, after }: Versions<Table>): Difference[] {
  if (before.freshnessColumn === after.freshnessColumn) return [];
  const news = after.freshnessColumn ? `now measured on ${quoted(after.freshnessColumn)}` : 'no longer measured';
  const message = `the freshness of ${the(place)} is ${news}`;
  return [{ kind: 'check-changed', place, detail: ['freshness'], at: after.at.child('freshness_column'), message }];
}

export function compareTables(comparison: Comparison, portPlace: Place, ports: Versions<OutputPort>): Difference[] {
  const placeOf = ({ name }: Table): Place => ({ ...portPlace, table: name });
  const { removed, added, kept } = pair(ports.before.tables, ports.after.tables, byName);
  // A table that the base has in a file that cannot be read is not new.
  const isNew = ({ file }: Table): boolean =>
    !ports.before.tableFiles.includes(file) || ports.before.tables.some((table) => table.file === file);
  return [
    ...removed.map((table) => {
      const dates = { deprecated: table.deprecated, today: comparison.today };
      return removal('table-removed', placeOf(table), ports.after.at, dates);
    }),
    ...added.filter(isNew).map((table) => addition('table-added', placeOf(table), table.at.child('name'))),
    ...kept.flatMap((tables) => {
      const place = placeOf(tables.after);
      return [
        ...compareColumns(comparison, place, ports, tables),
        ...compareTableRules(place, tables),
        ...compareFreshnessColumns(place, tables),
        ...compareDescriptions(place, tables),
        ...compareDeprecations(place, tables),
      ];
    }),
  ];
}
