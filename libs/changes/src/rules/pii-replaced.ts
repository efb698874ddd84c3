import { type Column, groupBy, type OutputPort, quoted, type Repo, type Table } from '#core';
import type { Comparison } from '../compare/comparison.js';
import { type Difference, pair, pathOf, phraseFor } from '../compare/difference.js';
import { maskedRoles } from '../compare/readers.js';
import type { Place } from '../model.js';
import { ACCESS, type ChangeRule } from './rule.js';

interface Located {
  readonly place: Required<Place>;
  readonly port: OutputPort;
  readonly table: Table;
  readonly column: Column;
}

function columnsOf(repo: Repo, folders: readonly string[]): Located[] {
  return folders.flatMap((product) =>
    (repo.product(product)?.outputs ?? []).flatMap((port) =>
      port.tables.flatMap((table) =>
        table.columns.map((column) => ({
          place: { product, port: port.name, table: table.name, column: column.name },
          port,
          table,
          column,
        })),
      ),
    ),
  );
}

const tableKey = ({ place }: Located): string => `${place.product}/${place.port}/${place.table}`;
const columnKey = (located: Located): string => `${tableKey(located)}/${located.place.column}`;

/**
 * Finds PII that may have lost its mask by being renamed or moved, which would pass for a removal and a safe addition.
 * The files cannot tell what a new column holds, so each that could be the successor of a PII column is shown.
 */
function replacedPii({ repos, folders }: Comparison): Difference[] {
  const [before, after] = [columnsOf(repos.before, folders), columnsOf(repos.after, folders)];
  const { removed, added } = pair(before, after, columnKey);
  const lost = removed.filter(({ column }) => column.pii);
  if (lost.length === 0) return [];
  const [oldTables, newTables] = [new Set(before.map(tableKey)), new Set(after.map(tableKey))];
  const withTheirTable = lost.filter((old) => !newTables.has(tableKey(old)));
  const byName = groupBy(lost, ({ place }) => place.column);
  const byTable = groupBy(lost, tableKey);
  const has = ({ columns }: Table, { name }: Column): boolean => columns.some((column) => column.name === name);

  const inRenamedTable = (fresh: Located): Located | undefined =>
    withTheirTable.find(
      ({ place, table, column }) =>
        (place.product === fresh.place.product || place.table === fresh.place.table) &&
        !has(fresh.table, column) &&
        !has(table, fresh.column),
    );
  const predecessorOf = (fresh: Located): Located | undefined =>
    byName.get(fresh.place.column)?.[0] ??
    (oldTables.has(tableKey(fresh)) ? byTable.get(tableKey(fresh))?.[0] : inRenamedTable(fresh));

  return added.flatMap((fresh): Difference[] => {
    const { place, port, column } = fresh;
    const old = column.pii ? undefined : predecessorOf(fresh);
    if (old === undefined) return [];
    const message = `${phraseFor(place)} is new and not PII, and may replace the PII column ${quoted(pathOf(old.place))}`;
    const note = 'if it holds the same values, mark it `pii: true`';
    return [{ place, at: column.at, message, note, roles: maskedRoles(repos.after, port) }];
  });
}

export const piiReplaced: ChangeRule = {
  ...ACCESS,
  id: 'pii-replaced',
  failsWhen: 'A new column that is not PII may be a PII column under another name or in another place.',
  check: replacedPii,
};
