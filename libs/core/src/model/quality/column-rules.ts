import { type Scalar, scalarText } from '../../syntax/yaml/value.js';
import { NO_ROWS, type QualityKind } from './kind.js';

export interface ColumnRuleArguments {
  not_null: Record<never, never>;
  unique: Record<never, never>;
  accepted_values: { readonly values: readonly Scalar[] };
}

export const COLUMN_RULES: { [Name in keyof ColumnRuleArguments]: QualityKind<ColumnRuleArguments[Name]> } = {
  not_null: {
    read: () => ({}),
    terms: () => [],
    odcs: () => [{ type: 'library', metric: 'nullValues', ...NO_ROWS }],
  },
  unique: {
    read: () => ({}),
    terms: () => [],
    odcs: () => [{ type: 'library', metric: 'duplicateValues', ...NO_ROWS }],
  },
  accepted_values: {
    read: ({ values }) => (values ? { values: values.filter((value) => value !== null) } : undefined),
    terms: ({ values }) => values.map(scalarText),
    isUnordered: true,
    odcs: ({ values }) => [
      { type: 'library', metric: 'invalidValues', arguments: { validValues: values }, ...NO_ROWS },
    ],
  },
};
