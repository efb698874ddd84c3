schema_version: 1
name: daily_sales
description: One row per day with a completed order, those of guests included.
columns:
  - name: day
    type: date
  - name: orders
    type: bigint
    rules: [not_null]
  - name: revenue
    type: numeric(12, 2)
    description: In dollars.
    rules: [not_null]
rules:
  - { rule: primary_key, columns: [day] }
