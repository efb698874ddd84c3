import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import type { CheckedFile } from '../schema/check-shape.js';
import type { Severity } from '../settings.js';
import type { ColumnRule, TableRule } from '../table.js';
import { mentions } from './items.js';
import { FORMAT_RULES } from './rules.js';

type Item<T> = NonNullable<NonNullable<T> extends readonly (infer I)[] ? I : never>;
export type TableData = CheckedFile<'table'>['data'];
export type ColumnData = Item<TableData['columns']>;

export function columnRuleOf(data: Item<ColumnData['rules']>, at: Site, cascaded: Severity): ColumnRule | undefined {
  if (typeof data === 'string') return { rule: data, severity: cascaded, at };
  if (!data.rule) return undefined;
  const severity = data.severity ?? cascaded;
  if (data.rule !== 'accepted_values') return { rule: data.rule, severity, at };
  return data.values
    ? { rule: data.rule, values: data.values.filter((value) => value !== null), severity, at }
    : undefined;
}

export interface TableRuleScope {
  readonly cascaded: Severity;
  readonly problems: Problem[];
  requireColumn(name: string, at: Site): void;
}

export function tableRuleOf(data: Item<TableData['rules']>, at: Site, scope: TableRuleScope): TableRule | undefined {
  const common = { severity: data.severity ?? scope.cascaded, at };
  switch (data.rule) {
    case 'primary_key': {
      const columns = mentions(data.columns, at, 'columns');
      for (const column of columns) scope.requireColumn(column.name, column.at);
      return { rule: data.rule, columns: columns.map(({ name }) => name), ...common };
    }
    case 'row_count': {
      const { min, max } = data;
      if (min === undefined && max === undefined) {
        scope.problems.push(problem(FORMAT_RULES.invalidValue, at, "row_count has no bound; add 'min', 'max' or both"));
      } else if (typeof min === 'number' && typeof max === 'number' && min > max) {
        const cause = `row_count has min ${min} over max ${max}, which no table can meet`;
        scope.problems.push(problem(FORMAT_RULES.invalidValue, at.child('min'), cause, `correct one`));
      }
      return { rule: data.rule, min: min ?? undefined, max: max ?? undefined, ...common };
    }
    case 'sql':
      return data.sql ? { rule: data.rule, sql: data.sql, ...common } : undefined;
    default:
      return undefined;
  }
}
