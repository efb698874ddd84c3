import { problem } from '../../syntax/problems/problem.js';
import { mentions } from '../load/items.js';
import { FORMAT_RULES } from '../load/rules.js';
import { NO_ROWS, type QualityKind } from './kind.js';

export interface TableRuleArguments {
  primary_key: { readonly columns: readonly string[] };
  row_count: { readonly min: number | undefined; readonly max: number | undefined };
  sql: { readonly sql: string };
}

const stated = (bounds: Record<string, number | undefined>) =>
  Object.entries(bounds).filter(([, bound]) => bound !== undefined);

export const TABLE_RULES: { [Name in keyof TableRuleArguments]: QualityKind<TableRuleArguments[Name]> } = {
  primary_key: {
    read(data, { at, requireColumn }) {
      const columns = mentions(data.columns, at, 'columns');
      for (const column of columns) requireColumn?.(column.name, column.at);
      return { columns: columns.map(({ name }) => name) };
    },
    terms: ({ columns }) => columns,
    isUnordered: true,
    odcs: ({ columns }) => [
      { type: 'library', metric: 'duplicateValues', arguments: { properties: columns }, ...NO_ROWS },
    ],
  },
  row_count: {
    read({ min, max }, { at, problems }) {
      if (min === undefined && max === undefined) {
        problems.push(problem(FORMAT_RULES.invalidValue, at, 'row_count has no bound', "add 'min', 'max' or both"));
      } else if (typeof min === 'number' && typeof max === 'number' && min > max) {
        const cause = `row_count has min ${min} over max ${max}, which no table can meet`;
        problems.push(problem(FORMAT_RULES.invalidValue, at.child('min'), cause, 'correct one'));
      }
      return { min: min ?? undefined, max: max ?? undefined };
    },
    terms: ({ min, max }) => stated({ min, max }).map((bound) => bound.join(' ')),
    // One check for each bound, since `mustBeBetween` leaves its ends out.
    odcs: ({ min, max }) =>
      stated({ mustBeGreaterOrEqualTo: min, mustBeLessOrEqualTo: max }).map(([operator, bound]) => ({
        type: 'library',
        metric: 'rowCount',
        [operator]: bound,
      })),
  },
  sql: {
    read: ({ sql }) => (sql ? { sql } : undefined),
    terms: ({ sql }) => [sql.trim()],
    // Not of type `sql`, which tools run as a reader: the query names private tables.
    odcs: ({ sql }) => [
      {
        type: 'custom',
        engine: 'datapatchbay',
        description: 'The query selects the rows that break the rule.',
        implementation: sql,
      },
    ],
  },
};
