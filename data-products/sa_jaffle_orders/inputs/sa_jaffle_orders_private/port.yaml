schema_version: 1
source: The nightly export of the tills
schedule: "0 5 * * *"
