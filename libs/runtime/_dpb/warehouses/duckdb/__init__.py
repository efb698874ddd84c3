"""DuckDB: one file, one process at a time, and no roles."""

import importlib
import re
from pathlib import Path
from typing import Any

from ...adapter import Capabilities, Client, Copies, Relation, Roles, Version, Views, Warehouse
from ...errors import ConnectionLost, LockTimeout, UsageError, WarehouseError
from .catalog import DuckdbCatalog
from .dbt import dbt_variables


class DuckdbClient(Client):
    now_sql = "make_timestamp(epoch_us(current_timestamp))"

    def send(self, sql: str) -> list[Any]:
        # Its cursor would be a second connection, which lacks the settings and the transaction of the first.
        return list(self.connection.execute(sql).fetchall())

    def begin(self) -> None:
        # Whatever set the connection up may have left a transaction open.
        with self.explaining():
            self.connection.commit()
        super().begin()

    def explain(self, error: Exception) -> WarehouseError:
        return _explain(error)


def _explain(error: Exception) -> WarehouseError:
    category, text = type(error).__name__, str(error).partition("\n\nLINE ")[0].strip()
    if category in ("ConnectionException", "FatalException"):
        return ConnectionLost(f"{text}; nothing unfinished was kept, so run again", category)
    if re.search("could not set lock|conflict on|write-write conflict", text, re.IGNORECASE):
        return LockTimeout(f"{text}; close the other program or connection that has the file open, and run again")
    return WarehouseError(text, category)


class DuckdbCopies(Copies):
    def version(self, table: Relation) -> Version | None:
        """DuckDB keeps no version of a row, but hashes a table much faster than it copies it."""
        if table.kind != "table":
            return None
        # The hash of NULL is that of some value, so NULLs are counted too.
        counts = "".join(f", count({self.client.quote(column)})" for column in table.columns)
        hashes = f"sum(hash({self.client.names(table.columns)}))"
        [row] = self.client.run(f"SELECT count(*), {hashes}{counts} FROM {self.client.quote(*table.name)}")
        return Version(row[0], f"{table.identity} {row}")


class Duckdb(Warehouse):
    name = "duckdb"
    capabilities = Capabilities(single_process=True, folds_names=True)
    url_form = "duckdb:PATH"
    drivers = ("duckdb", "_duckdb")
    dbt_variables = staticmethod(dbt_variables)

    def __init__(self, connection: Any) -> None:  # noqa: ANN401
        self.client = DuckdbClient(connection)
        self.catalog = DuckdbCatalog(self.client)
        self.copies = DuckdbCopies(self.client)
        self.views = Views(self.client)
        self.roles = Roles(self.client)

    @classmethod
    def connect(cls, url: str, create: bool = True) -> Any:  # noqa: ANN401
        scheme, _, path = url.partition(":")
        if scheme != "duckdb" or not path:
            raise UsageError(f"this pipeline was generated for {cls.name}, so its connection's URL is {cls.url_form}")
        try:
            driver = importlib.import_module("duckdb")
        except ImportError:
            raise UsageError("the driver is missing; run: pip install duckdb") from None
        try:
            return driver.connect(path if create or Path(path).exists() else ":memory:")
        except driver.Error as error:
            raise _explain(error) from None


ADAPTER = Duckdb
