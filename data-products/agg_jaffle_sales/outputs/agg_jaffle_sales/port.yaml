schema_version: 1
description: Sales from completed orders.
freshness: 24h
access:
  readers:
    - analysts
    - product: ca_jaffle_loyalty
