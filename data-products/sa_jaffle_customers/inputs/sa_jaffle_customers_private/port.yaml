schema_version: 1
source: The nightly export of the web shop's accounts
schedule: "0 4 * * *"
