"""Finds or creates the state schema, and reads and writes its tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..adapter import Access, Name, Value, Warehouse
from ..contract import Product
from ..errors import RunError

DEFAULT_SCHEMA = "dpb_state"

# Each table's key after `product`, and its other columns. Times are in UTC. `objects` is created last.
TABLES = {
    "turns": ("", "run_id varchar, expires_at timestamp(6)"),
    "runs": (
        "run_id varchar",
        "outcome varchar, started_at timestamp(6), ended_at timestamp(6), git_commit varchar",
    ),
    "steps": (
        "run_id varchar, step varchar",
        "outcome varchar, started_at timestamp(6), ended_at timestamp(6), error varchar",
    ),
    "applied_access": ("", "run_id varchar, digest varchar"),
    "audits": ("table_name varchar", "proof varchar, compiled_sql varchar"),
    "rule_results": (
        "run_id varchar, table_name varchar, place bigint",
        "rule varchar, kind varchar, column_name varchar, severity varchar, passed boolean, row_count bigint, "
        "message varchar, query varchar, kept_in varchar",
    ),
    "publishes": (
        "published_at timestamp(6), table_name varchar",
        "port varchar, run_id varchar, row_count bigint, newest timestamp(6)",
    ),
    "late_ports": ("port varchar", "since timestamp(6)"),
    "objects": ("schema_name varchar, name varchar", "kind varchar, details varchar"),
}


_FOUND: dict[tuple[str | None, str | None], str] = {}
"""The state schemas that exist, by a client's address and the root file's setting."""


class Store:
    """One product's rows. Use it within a transaction."""

    def __init__(self, warehouse: Warehouse, product: Product) -> None:
        self.warehouse = warehouse
        self.client = warehouse.client
        self.product = product
        self._place = (self.client.address(), product.state_schema)
        self._schema = _FOUND.get(self._place)
        self._exists = self._schema is not None

    @property
    def schema(self) -> str:
        self._schema = self._schema or self._find()
        return self._schema

    def _find(self) -> str:
        catalog = self.warehouse.catalog
        if chosen := self.product.state_schema:
            return self.warehouse.fold(chosen)
        longest = self.warehouse.capabilities.max_name_bytes
        own = self.warehouse.fold(f"{DEFAULT_SCHEMA}_{catalog.login()}").encode()[:longest].decode(errors="ignore")
        found = catalog.schemas([DEFAULT_SCHEMA, own])
        # A login that has had to move aside stays there, also once the default is free.
        has_own = own in found and found[own].is_owned
        is_taken = DEFAULT_SCHEMA in found and not found[DEFAULT_SCHEMA].is_owned
        return own if has_own or is_taken else DEFAULT_SCHEMA

    def exists(self) -> bool:
        if not self._exists:
            catalog = self.warehouse.catalog
            schema = catalog.schemas([self.schema]).get(self.schema)
            if schema and not schema.is_owned:
                raise RunError(
                    f"the state schema {self.schema} does not belong to {catalog.login()}; "
                    "connect with the login that owns it, or set another state_schema"
                )
            self._exists = schema is not None and catalog.relation(self.name("objects")) is not None
            if self._exists and self.client.address():
                _FOUND[self._place] = self.schema
        return self._exists

    def create(self) -> None:
        """Unlike the other methods, it has a transaction of its own."""
        if self._exists:
            return
        with self.client.transaction():
            if self.exists():
                return
            self.client.lock("state")
            self._schema = None
            if not self.exists():
                self._create()

    def _create(self) -> None:
        if objections := self.warehouse.catalog.objections([self.schema]):
            raise RunError(*objections)
        if not self.warehouse.catalog.schemas([self.schema]):
            self.client.run(f"CREATE SCHEMA IF NOT EXISTS {self.client.quote(self.schema)}")
        # Without transactions, an attempt that was cut short has left some of the tables.
        create = "CREATE TABLE" if self.warehouse.capabilities.transactions else "CREATE TABLE IF NOT EXISTS"
        for table, (key, others) in TABLES.items():
            keys = ["product varchar", *filter(None, key.split(", "))]
            parts = [*keys, others]
            if self.warehouse.capabilities.primary_keys:
                parts.append(f"PRIMARY KEY ({', '.join(column.split()[0] for column in keys)})")
            self.client.run(f"{create} {self.table(table)} ({', '.join(parts)}) {self.client.state_table_options}")
        self.warehouse.views.set_up(self.name("objects"))
        for revocation in self.warehouse.roles.revocations(Access(self.names(), set(), set())):
            revocation.apply()

    def name(self, table: str) -> Name:
        return Name(self.schema, table)

    def names(self) -> set[Name]:
        return {Name(self.schema), *map(self.name, TABLES)}

    def table(self, table: str) -> str:
        return self.client.quote(*self.name(table))

    def where(self, condition: str = "", **values: Value) -> str:
        equal = self._equal({"product": self.product.folder, **values})
        return "WHERE " + " AND ".join([*equal, f"({condition})"] if condition else equal)

    def _equal(self, values: Mapping[str, Value]) -> list[str]:
        return [f"{column} = {self.client.literal(value)}" for column, value in values.items()]

    def select(self, table: str, columns: str, clauses: str) -> list[tuple[Any, ...]]:
        """No rows where there is no state yet."""
        return self.client.run(f"SELECT {columns} FROM {self.table(table)} {clauses}") if self.exists() else []

    def insert(self, table: str, rows: Sequence[Mapping[str, Value]]) -> None:
        if rows:
            values = ", ".join(f"({self.client.literals([self.product.folder, *row.values()])})" for row in rows)
            self.client.run(f"INSERT INTO {self.table(table)} (product, {', '.join(rows[0])}) VALUES {values}")

    def update(self, table: str, where: str, **values: Value) -> None:
        self.client.run(f"UPDATE {self.table(table)} SET {', '.join(self._equal(values))} {where}")

    def delete(self, table: str, where: str) -> None:
        self.client.run(f"DELETE FROM {self.table(table)} {where}")

    def put(self, table: str, key: Mapping[str, Value], **values: Value) -> None:
        """Updates in place, so that the row is never missing where there are no transactions."""
        where = self.where("", **key)
        if self.client.run(f"SELECT 1 FROM {self.table(table)} {where}"):
            self.update(table, where, **values)
        else:
            self.insert(table, [{**key, **values}])
