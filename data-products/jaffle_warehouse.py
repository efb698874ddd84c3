"""What the build code of all the shop's products shares: connect as the product, and replace one of its tables."""

import csv
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def private(table: str) -> str:
    """The full name of a table in the private schema of the product that is being built."""
    return f"{identifier(os.environ['DPB_SCHEMA'])}.{identifier(table)}"


def replace_table(table: str, select: str) -> None:
    """Makes the rows of `select` the content of a private table, all at once or not at all."""
    target = private(table)
    connection, warehouse = _connect(os.environ["DPB_CONNECTION"])
    with closing(connection), closing(connection.cursor()) as cursor, _as_product(cursor, warehouse):
        if warehouse == "trino":
            cursor.execute(f"create or replace table {target} as {select}").fetchall()
            return
        cursor.execute(f"create table if not exists {target} as select * from ({select}) as new_rows limit 0")
        if _columns(cursor, f"select * from {target}") == _columns(cursor, select):
            # Under `publish: direct` the port's views stand on this table, so it is kept where it can be.
            cursor.execute(f"delete from {target}")
            cursor.execute(f"insert into {target} {select}")
        else:
            cursor.execute(f"drop table {target} cascade")
            cursor.execute(f"create table {target} as {select}")


def select_from_csv(file: Path) -> str:
    """A query for the rows of a small CSV file, as text. An empty field is NULL."""
    with file.open(newline="", encoding="utf-8-sig") as lines:
        header, *rows = filter(None, csv.reader(lines))
    values = ", ".join(f"({', '.join(map(_text, row))})" for row in rows)
    return f"select * from (values {values}) as csv_rows ({', '.join(map(identifier, header))})"


def _text(field: str) -> str:
    # A NULL of the type that text has by default. On Postgres, a cast to varchar would change the column's type.
    return "nullif('', '')" if field == "" else "'" + field.replace("'", "''") + "'"


def _columns(cursor: Any, select: str) -> list[str]:  # noqa: ANN401
    cursor.execute(f"select * from ({select}) as shape limit 0")
    return [str(tuple(column)) for column in cursor.description]


@contextmanager
def _as_product(cursor: Any, warehouse: str) -> Iterator[None]:  # noqa: ANN401
    role = os.environ["DPB_ROLE"]
    if warehouse == "trino":
        # Trino has no transactions. In a sandbox there is no role.
        if role not in ("none", cursor.connection.user):
            cursor.execute(f"set session authorization {identifier(role)}").fetchall()
        yield
        return
    # The Postgres drivers begin a transaction by themselves, and DuckDB has no roles.
    cursor.execute(f"set local role {identifier(role)}" if warehouse == "postgres" else "begin")
    yield
    cursor.execute("commit")


def _connect(name: str) -> tuple[Any, str]:
    """A DB-API connection, and the name of its warehouse. Only the driver in use has to be installed."""
    url = os.environ.get("DPB_CONNECTION_" + re.sub("[^A-Z0-9]", "_", name.upper()))
    if url is None:
        from airflow.sdk import Connection

        stored = Connection.get(name)
        return stored.get_hook().get_conn(), stored.conn_type
    if url.startswith("duckdb:"):
        import duckdb

        return duckdb.connect(url.removeprefix("duckdb:")), "duckdb"
    if url.startswith("trino:"):
        return _connect_to_trino(url), "trino"
    try:
        import psycopg
    except ImportError:
        import psycopg2 as psycopg
    return psycopg.connect(url), "postgres"


def _connect_to_trino(url: str) -> Any:  # noqa: ANN401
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
