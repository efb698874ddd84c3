schema_version: 1
from: sa_jaffle_customers
