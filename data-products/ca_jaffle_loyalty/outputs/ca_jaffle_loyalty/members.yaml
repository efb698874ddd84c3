schema_version: 1
name: members
description: One row per customer, with the highest tier that they have reached.
columns:
  - name: customer_id
    type: integer
  - name: city
    type: text
  - name: revenue
    type: numeric(12, 2)
    description: What the customer's completed orders paid, in dollars.
  - name: tier
    type: text
    rules:
      - not_null
      - { rule: accepted_values, values: [bronze, silver, gold], severity: warning }
  - name: discount_percent
    type: integer
rules:
  - { rule: primary_key, columns: [customer_id] }
build:
  executor: dbt
