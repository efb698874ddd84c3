import fc from 'fast-check';
import { dbtProject, type Resolved } from './parsed.js';

const MATERIALIZATIONS = ['view', 'table', 'incremental', 'ephemeral', 'snapshot'] as const;
const model = fc.record({
  materialized: fc.constantFrom(...MATERIALIZATIONS),
  parents: fc.tuple(fc.nat(20), fc.nat(20)),
  /** How it names its first parent. */
  call: fc.constantFrom('ref', 'package', 'macro'),
  isTested: fc.boolean(),
  isSelected: fc.boolean(),
});

const SNAPSHOT_COLUMNS = { dbt_scd_id: 'TEXT', dbt_updated_at: 'DATE', dbt_valid_from: 'DATE', dbt_valid_to: 'DATE' };
const PRODUCTS = ['first', 'second', 'third'];

/** Each model adds up two earlier ones. Thirds of the chain go to a product each, so the split has no circle. */
export const randomProject = fc.array(model, { minLength: 6, maxLength: 9 }).map((models) => {
  const project = dbtProject({ 'seeds/m0.csv': 'id,amount\n1,3\n2,5\n' });
  const columns = { id: 'INTEGER', amount: 'INTEGER' };
  const resolved: Record<string, Resolved> = { m0: { columns } };
  const selected = PRODUCTS.map((): string[] => []);
  for (const [index, { materialized: wanted, parents, call, isTested, isSelected }] of models.entries()) {
    const name = `m${index + 1}`;
    const third = Math.floor((index * 3) / models.length);
    const isAnchor = selected[third].length === 0;
    const materialized = isAnchor && wanted === 'snapshot' ? 'table' : wanted;
    const [a, b] = parents.map((parent) => `m${parent % (index + 1)}`);
    const first = { ref: `ref('${a}')`, package: `ref("shop", "${a}")`, macro: `shop.from_${a}()` }[call];
    if (call === 'macro') project.write(`macros/${a}.sql`, `{% macro from_${a}() %}{{ ref('${a}') }}{% endmacro %}\n`);
    const sql = `select a.id, cast(a.amount + b.amount * ${index + 2} as integer) as amount
from {{ ${first} }} as a join {{ ref('${b}') }} as b on a.id = b.id\n`;
    if (materialized === 'snapshot') {
      const config = "{{ config(target_schema='main', unique_key='id', strategy='check', check_cols='all') }}";
      project.write(`snapshots/${name}.sql`, `{% snapshot ${name} %}\n${config}\n${sql}{% endsnapshot %}\n`);
    } else {
      project.write(
        `models/part${third}/${name}.sql`,
        `{{ config(materialized='${materialized}', unique_key='id') }}\n${sql}`,
      );
    }
    const related = `relationships: { arguments: { to: "ref('m${models.length - index}')", field: id } }`;
    // The catalog has no ephemeral model, so only these types let one become public.
    const properties = `${materialized === 'snapshot' ? 'snapshots' : 'models'}:
  - name: ${name}
    columns:
      # Kept ${name}
      - { name: id, data_type: integer, data_tests: [${isTested ? `unique, { ${related} }` : ''}] }
      - { name: amount, data_type: integer }
`;
    if (isTested || materialized === 'ephemeral') project.write(`models/${name}_properties.yml`, properties);
    resolved[name] = {
      config: { materialized },
      columns: materialized === 'ephemeral' ? {} : { ...columns, ...(materialized === 'snapshot' && SNAPSHOT_COLUMNS) },
      reads: [a],
    };
    if (isAnchor || isSelected) selected[third].push(name);
  }
  const product = PRODUCTS.map((name, index) => `${name}=${selected[index].join(' ')}`);
  return { project, resolved, product, names: Object.keys(resolved) };
});

/** Each takes some neighbours of the chain to a product, which may make a circle. */
export const randomMoves = fc.array(
  fc.tuple(fc.nat(50), fc.constantFrom(...PRODUCTS), fc.boolean()).map(([place, to, isAlone]) => (names: string[]) => {
    const at = place % names.length;
    if (isAlone || to === 'second') return { models: [names[at]], to };
    return { models: to === 'first' ? names.slice(0, at + 1) : names.slice(at), to };
  }),
  { minLength: 4, maxLength: 4 },
);
