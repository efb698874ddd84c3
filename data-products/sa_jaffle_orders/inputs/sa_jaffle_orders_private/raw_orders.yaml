schema_version: 1
name: raw_orders
description: The export as it arrives, all text.
columns:
  - { name: id, type: text, rules: [not_null] }
  - { name: customer, type: text }
  - { name: state, type: text }
  - { name: cents, type: text }
  - { name: taken_at, type: text }
build:
  entrypoint: src/build.py:raw_orders
  params: { export: data/orders.csv }
