"""Writes to the product's private schema, as the product's role. Every run sets the DPB_ variables used here."""

import json
import os
import re
from contextlib import closing
from typing import Any


def replace_table(table: str, select: str) -> None:
    """Makes the rows of `select` the content of a private table, all at once or not at all."""
    target = f"{identifier(os.environ['DPB_SCHEMA'])}.{identifier(table)}"
    connection, is_postgres = connect(os.environ["DPB_CONNECTION"])
    with closing(connection), closing(connection.cursor()) as cursor:
        # The role decides what the query may read, and whether it sees PII. DuckDB has no roles.
        cursor.execute(f"set local role {identifier(os.environ['DPB_ROLE'])}" if is_postgres else "begin")
        # Under `publish: direct` this drops the port's views too. The run puts them back.
        cursor.execute(f"drop table if exists {target} cascade")
        cursor.execute(f"create table {target} as {select}")
        cursor.execute("commit")


def port(name: str) -> str:
    """The schema in which to read an input port, as in `f"select * from {port('sa_orders')}.orders"`."""
    return identifier(json.loads(os.environ.get("DPB_PORTS", "{}")).get(name, name))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def connect(name: str) -> tuple[Any, bool]:
    """A DB-API connection, and whether it is to Postgres: by the URL in the environment, else Airflow's own."""
    variable = "DPB_CONNECTION_" + re.sub("[^A-Z0-9]", "_", name.upper())
    url = os.environ.get(variable, "")
    if url.startswith("duckdb:"):
        import duckdb

        return duckdb.connect(url.removeprefix("duckdb:")), False
    if url:
        try:
            from psycopg import connect as connect_to_postgres
        except ImportError:
            from psycopg2 import connect as connect_to_postgres
        return connect_to_postgres(url), True
    try:
        from airflow.sdk import Connection
    except ImportError:
        raise RuntimeError(f"set {variable} to duckdb:PATH or postgresql://USER:PASSWORD@HOST/DATABASE") from None
    stored = Connection.get(name)
    return stored.get_hook().get_conn(), stored.conn_type == "postgres"
