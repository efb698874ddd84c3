schema_version: 1
name: jaffle_sales
kind: aggregate
domain: sales
owner: Finance team
technical_owner: Analytics engineering team
description: What the shop sold, and to whom.
executor: dbt
inputs:
  - sa_jaffle_customers
  - sa_jaffle_orders
outputs:
  - agg_jaffle_sales
