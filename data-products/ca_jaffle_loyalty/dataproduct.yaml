schema_version: 1
name: jaffle_loyalty
kind: consumer-aligned
domain: marketing
owner: Marketing team
technical_owner: Analytics engineering team
description: Who gets which discount in the loyalty programme.
inputs:
  - agg_jaffle_sales
outputs:
  - ca_jaffle_loyalty
