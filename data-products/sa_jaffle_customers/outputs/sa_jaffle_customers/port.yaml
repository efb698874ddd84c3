schema_version: 1
description: Every account. Customer care sees the addresses, and so does the sales product, to leave out staff.
freshness: 24h
access:
  readers:
    - analysts
  pii_readers:
    - customer_care
    - product: agg_jaffle_sales
