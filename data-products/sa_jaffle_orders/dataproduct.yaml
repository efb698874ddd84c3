schema_version: 1
name: jaffle_orders
kind: source-aligned
domain: sales
owner: Shop operations team
technical_owner: Data platform team
description: The orders that the shop's tills took.
inputs:
  - sa_jaffle_orders_private
outputs:
  - sa_jaffle_orders
