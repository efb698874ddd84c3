"""Prints the rows of each statement, as JSON with every value as text."""

import json
import sys

url, *statements = sys.argv[1:]
if url.startswith("duckdb:"):
    import duckdb

    connection = duckdb.connect(url.removeprefix("duckdb:"))
else:
    import psycopg

    connection = psycopg.connect(url, autocommit=True)

results = []
for statement in statements:
    cursor = connection.execute(statement)
    rows = cursor.fetchall() if cursor.description else []
    results.append([[None if value is None else str(value) for value in row] for row in rows])
connection.close()
print(json.dumps(results))
