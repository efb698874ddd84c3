schema_version: 1
name: customers
description: One row per customer.
columns:
  - name: customer_id
    type: integer
  - name: email
    type: text
    description: The address that the customer signs in with.
    pii: true
    rules: [not_null, unique]
  - name: city
    type: text
    rules:
      - { rule: not_null, severity: warning }
  - name: signed_up_on
    type: date
    rules: [not_null]
rules:
  - { rule: primary_key, columns: [customer_id] }
build:
  entrypoint: src/build.py:customers
  needs: [raw_customers]
