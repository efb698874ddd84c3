schema_version: 1
from: agg_jaffle_sales
