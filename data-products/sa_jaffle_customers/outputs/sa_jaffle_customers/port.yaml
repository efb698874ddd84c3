schema_version: 1
description: Every account. Only customer care sees the addresses.
freshness: 24h
access:
  readers:
    - analysts
    - product: agg_jaffle_sales
  pii_readers:
    - customer_care
