schema_version: 1
name: customer_sales
description: One row per customer, also for those who have bought nothing yet.
columns:
  - name: customer_id
    type: integer
    rules: [not_null, unique]
  - name: city
    type: text
  - name: orders
    type: bigint
    description: How many of the customer's orders were completed.
    rules: [not_null]
  - name: revenue
    type: numeric(12, 2)
    description: What those orders paid, in dollars.
    rules: [not_null]
  - name: last_ordered_on
    type: date
rules:
  - { rule: row_count, min: 1 }
