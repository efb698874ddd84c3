"""Writes to the product's private schema, as the product's role. Every run sets the DPB_ variables used here."""

import json
import os
import re
from contextlib import closing
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit


def replace_table(table: str, select: str) -> None:
    """Makes the rows of `select` the content of a private table, all at once or not at all."""
    target = f"{identifier(os.environ['DPB_SCHEMA'])}.{identifier(table)}"
    connection, warehouse = connect(os.environ["DPB_CONNECTION"])
    role = os.environ["DPB_ROLE"]
    with closing(connection), closing(connection.cursor()) as cursor:
        # The role decides what the query may read, and whether it sees PII. DuckDB has no roles.
        if warehouse == "trino":
            # In a sandbox there is no role.
            if role not in ("none", connection.user):
                cursor.execute(f"set session authorization {identifier(role)}").fetchall()
            cursor.execute(f"create or replace table {target} as {select}").fetchall()
            return
        cursor.execute(f"set local role {identifier(role)}" if warehouse == "postgres" else "begin")
        # Under `publish: direct` this drops the port's views too. The run puts them back.
        cursor.execute(f"drop table if exists {target} cascade")
        cursor.execute(f"create table {target} as {select}")
        cursor.execute("commit")


def port(name: str) -> str:
    """The schema in which to read an input port, as in `f"select * from {port('sa_orders')}.orders"`."""
    return identifier(json.loads(os.environ.get("DPB_PORTS", "{}")).get(name, name))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def connect(name: str) -> tuple[Any, str]:
    """A DB-API connection, and the name of its warehouse: by the URL in the environment, else Airflow's own."""
    variable = "DPB_CONNECTION_" + re.sub("[^A-Z0-9]", "_", name.upper())
    url = os.environ.get(variable, "")
    if url.startswith("duckdb:"):
        import duckdb

        return duckdb.connect(url.removeprefix("duckdb:")), "duckdb"
    if url.startswith("trino:"):
        return connect_to_trino(url), "trino"
    if url:
        try:
            from psycopg import connect as connect_to_postgres
        except ImportError:
            from psycopg2 import connect as connect_to_postgres
        return connect_to_postgres(url), "postgres"
    try:
        from airflow.sdk import Connection
    except ImportError:
        raise RuntimeError(f"set {variable} to duckdb:PATH or postgresql://USER:PASSWORD@HOST/DATABASE") from None
    stored = Connection.get(name)
    return stored.get_hook().get_conn(), stored.conn_type


def connect_to_trino(url: str) -> Any:  # noqa: ANN401
    import trino

    parts = urlsplit(url)
    user, password = unquote(parts.username), unquote(parts.password or "")
    return trino.dbapi.connect(
        host=parts.hostname,
        port=parts.port,
        user=user,
        catalog=parts.path.strip("/"),
        http_scheme="https" if password else "http",
        auth=trino.auth.BasicAuthentication(user, password) if password else None,
        verify=dict(parse_qsl(parts.query)).get("verify", True),
    )
