import type { SyntheticProduct, SyntheticTable } from './synthetic-products.js';

export interface SyntheticModel {
  readonly name: string;
  readonly file: string;
  readonly sql: string;
  /** Each as `<port>.<table>`. */
  readonly sources: readonly string[];
}

export const TIDY_MACRO = "{% macro tidy(text) %}nullif(lower(trim({{ text }})), ''){% endmacro %}";

function expressionOf({ name, type }: SyntheticTable['columns'][number], index: number): string {
  if (index === 1) return `coalesce(totals.events, 0) as ${name}`;
  if (index === 2) return `case when base.column_4 then totals.amount else base.${name} end as ${name}`;
  return type === 'text' ? `{{ tidy('base.${name}') }} as ${name}` : `base.${name}`;
}

/**
 * Two CTEs, a grouping, a join and a macro, as a small mart has them. A narrow table is only copied. The CTEs are named
 * after the model, since queries that are spelled alike would be parsed only once.
 */
function sqlOf(model: string, { columns }: SyntheticTable, sources: readonly string[]): string {
  const [base, events = base] = sources.map((source) => `{{ source('${source.replace('.', "', '")}') }}`);
  if (base === undefined) return `select ${columns.map(({ name, type }) => `null::${type} as ${name}`).join(', ')}\n`;
  if (columns.length < 5) return `select * from ${base}\n`;
  return `with ${model}_base as (
  select * from ${base}
  where column_3 >= date '2020-01-01'
),
${model}_totals as (
  select column_0, count(*) as events, sum(column_2) as amount
  from ${events}
  group by column_0
)
select
  ${columns.map(expressionOf).join(',\n  ')}
from ${model}_base as base
left join ${model}_totals as totals on totals.column_0 = base.column_0
`;
}

export function modelOf({ folder, dir, reads }: SyntheticProduct, table: SyntheticTable): SyntheticModel {
  const name = `${folder}__${table.name}`;
  const sources = reads.slice(0, 2).map((port) => `${port}.${table.name}`);
  return { name, file: `${dir}/models/${name}.sql`, sql: sqlOf(name, table, sources), sources };
}
