schema_version: 1
name: jaffle_customers
kind: source-aligned
domain: customers
owner: Customer care team
technical_owner: Data platform team
description: The people who have an account with the shop.
inputs:
  - sa_jaffle_customers_private
outputs:
  - sa_jaffle_customers
