schema_version: 1
name: tiers
description: One row per tier, from the list that marketing keeps.
columns:
  - name: tier
    type: text
    rules: [not_null, unique]
  - name: from_revenue
    type: numeric(12, 2)
    description: The revenue, in dollars, at which a customer reaches the tier.
    rules: [not_null, unique]
  - name: discount_percent
    type: integer
    rules: [not_null]
build:
  entrypoint: src/build.py:tiers
