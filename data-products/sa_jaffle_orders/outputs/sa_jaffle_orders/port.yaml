schema_version: 1
description: Every order, whatever became of it.
freshness: 24h
access:
  readers:
    - analysts
    - product: agg_jaffle_sales
