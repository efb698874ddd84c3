schema_version: 1
name: raw_customers
description: The export as it arrives, all text.
columns:
  - { name: id, type: text, rules: [not_null] }
  - { name: email, type: text, pii: true }
  - { name: city, type: text }
  - { name: created, type: text }
build:
  entrypoint: src/build.py:raw_customers
  params: { export: data/customers.csv }
