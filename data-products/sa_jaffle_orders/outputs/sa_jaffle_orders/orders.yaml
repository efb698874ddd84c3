schema_version: 1
name: orders
description: One row per order.
columns:
  - name: order_id
    type: integer
    rules: [not_null, unique]
  - name: customer_id
    type: integer
    description: Who ordered. Empty for a guest.
  - name: status
    type: text
    description: Where the order is.
    rules:
      - not_null
      - { rule: accepted_values, values: [placed, shipped, completed, returned] }
  - name: amount
    type: numeric(10, 2)
    description: What was paid, in dollars.
    rules: [not_null]
  - name: ordered_at
    type: timestamp
    description: When the till took the order, in UTC.
    rules: [not_null]
  - name: loaded_at
    type: timestamp
    description: When the export was read, in UTC.
freshness_column: loaded_at
rules:
  - { rule: row_count, min: 1 }
  - { rule: sql, sql: select * from sa_jaffle_orders_private.orders where amount < 0 }
build:
  entrypoint: src/build.py:orders
  needs: [raw_orders]
