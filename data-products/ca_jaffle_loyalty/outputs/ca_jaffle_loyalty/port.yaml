schema_version: 1
description: The programme's tiers and members.
freshness: 2d
access:
  readers:
    - marketing
