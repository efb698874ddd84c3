import { TestRepo } from '#core/testing';

/** A dbt project as teams have them: seeds, a source, staging models, both test syntaxes, and columns without types. */
export function shopProject() {
  return new TestRepo({
    'dbt_project.yml': `name: shop
profile: shop
flags: { send_anonymous_usage_stats: false }
vars:
  shop: { big_order: 20 }
on-run-end: ["select 1"]
models:
  shop:
    +materialized: table
    +tags: nightly
    staging:
      +materialized: view
      +schema: staging
seeds:
  shop:
    raw_customers:
      +column_types: { postcode: text }
`,
    'seeds/raw_customers.csv': "id,name,postcode\r\n1,Zoë's café,01067\r\n2,Corner shop,20095\r\n3,Kiosk,\r\n",
    'macros/money.sql': '{% macro dollars(cents) %}cast({{ cents }} / 100.0 as numeric(10, 2)){% endmacro %}\n',
    'tests/generic/positive.sql':
      '{% test positive(model, column_name) %}select * from {{ model }} where {{ column_name }} <= 0{% endtest %}\n',
    'tests/no_future_orders.sql': "select * from {{ ref('orders') }} where ordered_on > date '2100-01-01'\n",
    'analyses/churn.sql': "select * from {{ ref('customers') }}\n",
    'models/docs.md': '{% docs status %}\nWhere the order is.\n{% enddocs %}\n',
    'models/staging/sources.yml': `version: 2
sources:
  - name: till
    tables:
      - name: orders
        columns:
          - { name: id, tests: [unique] }
`,
    'models/staging/stg_customers.sql':
      'select id as customer_id, name, postcode from {{ ref("shop", "raw_customers") }}\n',
    'models/staging/stg_orders.sql': `select id as order_id, customer_id, status, {{ dollars('cents') }} as amount, ordered_on
from {{ source('till', 'orders') }}
`,
    'models/marts/orders.sql': `{{ config(materialized='view', alias='fct_orders', tags=['finance']) }}
-- One row per ref('stg_orders').
select *, amount >= {{ var('big_order') }} as is_big from {{ ref('stg_orders') }}
`,
    'models/marts/customers.sql': `select customer_id, name, postcode, count(order_id) as orders
from {{ ref('stg_customers') }} left join {{ ref('orders') }} using (customer_id)
group by 1, 2, 3
`,
    'models/marts/schema.yml': `version: 2
models:
  - name: customers
    description: One row per customer.
    columns:
      - { name: customer_id, data_type: integer, tests: [unique, not_null] }
      - { name: name, meta: { pii: true } }
      - name: postcode
        tests:
          - not_null: { severity: warn }
      - { name: orders, data_type: bigint }
  - name: orders
    data_tests:
      - unique: { arguments: { column_name: order_id } }
    columns:
      - { name: order_id, data_type: integer }
      - name: customer_id
        data_type: integer
        tests:
          - relationships: { to: ref('customers'), field: customer_id }
      - name: status
        description: "{{ doc('status') }}"
        data_tests:
          - accepted_values:
              arguments: { values: [placed, "won''t ship", "no"] }
              config: { severity: warn }
      - name: amount
        tests:
          - positive
          - not_null: { where: "status = 'placed'" }
exposures:
  - { name: board, type: dashboard, owner: { name: Finance team }, depends_on: ["ref('orders')"] }
`,
  });
}

/** The table of its source. */
export const TILL_SQL = `create schema till;
create table till.orders as select * from (values
  (1, 1, 'placed', 1250, date '2024-01-02'), (2, 1, 'won''t ship', 4000, date '2024-01-03'), (3, 2, 'no', 99, date '2024-02-01')
) as t (id, customer_id, status, cents, ordered_on)`;

/** The shop with what larger projects have besides: history, versions, unit tests, metrics, grants and naming rules. */
export function grownShopProject() {
  return shopProject()
    .write(
      'macros/naming.sql',
      `{% macro generate_schema_name(custom, node) %}
  {{ custom if node.resource_type == 'seed' and custom else target.schema }}
{% endmacro %}
{% macro all_orders() %}{{ return(ref('orders')) }}{% endmacro %}
`,
    )
    .write('seeds/rates.csv', 'status,rate\nplaced,2\nno,3\n')
    .write('seeds/rates.yml', 'seeds: [{ name: rates, config: { schema: raw } }]\n')
    .write('models/finance/sources.yml', 'sources: [{ name: raw, tables: [{ name: rates }] }]\n')
    .write(
      'models/marts/order_log.sql',
      `{{ config(materialized='view' if target.type == 'spark' else 'incremental', grants={'select': ['analysts']} if target.type == 'postgres' else {}) }}
select order_id, amount from {{ shop.all_orders() }}
{% if is_incremental() %} where order_id not in (select order_id from {{ this }}) {% endif %}
`,
    )
    .write(
      'snapshots/order_history.sql',
      `{% snapshot order_history %}
{{ config(target_schema='history', unique_key='order_id', strategy='check', check_cols=['status']) }}
select order_id, status from {{ ref('stg_orders') }}
{% endsnapshot %}
`,
    )
    .write(
      'models/finance/fees.sql',
      `{{ config(materialized='ephemeral') }}
select order_id, amount * rate as fee from {{ all_orders() }} join {{ source('raw', 'rates') }} using (status)
`,
    )
    .write('models/finance/revenue_v1.sql', "select sum(fee) as total from {{ ref('fees') }}\n")
    .write(
      'models/finance/revenue_v2.sql',
      "select sum(amount) as total, count(*) as orders from {{ ref('order_log') }}\n",
    )
    .write(
      'models/finance/finance.yml',
      `models:
  - name: revenue
    latest_version: 2
    versions: [{ v: 1 }, { v: 2 }]
unit_tests:
  - name: amounts_add_up
    model: revenue
    versions: { include: [2] }
    given:
      - input: ref('order_log')
        rows: [{ amount: 1 }, { amount: 2 }]
    expect:
      rows: [{ orders: 2 }]
`,
    );
}
