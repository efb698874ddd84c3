# What the tills promise to deliver. `nx validate-data sa_jaffle_orders` holds the export's header against it.
apiVersion: v3.1.0
kind: DataContract
id: jaffle-till-export
name: Till export
version: 1.0.0
status: active
servers:
  - server: nightly-export
    type: local
    format: csv
    path: data/{model}.csv
schema:
  - name: orders
    physicalType: file
    properties:
      - { name: id, logicalType: integer, required: true }
      - { name: customer, logicalType: integer, required: true }
      - { name: state, logicalType: string, required: true }
      - { name: cents, logicalType: integer, required: true }
      - { name: taken_at, logicalType: timestamp, required: true }
