"""Reads Trino's information schema. Every name is in lower case there, even one that was quoted."""

import hashlib
from collections.abc import Collection, Sequence
from functools import cached_property

from ...adapter import Catalog, ColumnType, Name, Relation, Schema
from ...errors import ConnectionLost, WarehouseError
from .types import as_sql, as_stored


class TrinoCatalog(Catalog):
    @cached_property
    def _login(self) -> str:
        return super().login()

    def login(self) -> str:
        return self._login

    def schemas(self, names: Collection[str]) -> dict[str, Schema]:
        rows = self.client.run("SELECT schema_name FROM information_schema.schemata")
        return {name: Schema() for (name,) in rows if name in names}

    def hides(self, table: Name) -> bool:
        try:
            self.client.run(f"SELECT 1 FROM {self.client.quote(*table)} LIMIT 0")
        except ConnectionLost:
            raise
        except WarehouseError as error:
            return error.category == "PERMISSION_DENIED"
        return False

    def relations(self, schemas: Collection[str], name: str | None = None) -> dict[Name, Relation]:
        if not schemas:
            return {}
        of_name = "" if name is None else f" AND table_name = {self.client.literal(name.lower())}"
        among = f"IN ({self.client.literals(schemas)}){of_name}"
        rows = self.client.run(
            f"""SELECT table_schema, table_name, column_name, data_type, comment, ordinal_position
            FROM information_schema.columns WHERE table_schema {among}
            UNION ALL
            SELECT table_schema, table_name, NULL, view_definition, NULL, 0
            FROM information_schema.views WHERE table_schema {among}
            UNION ALL
            SELECT schema_name, table_name, NULL, NULL, comment, -1 FROM system.metadata.table_comments
            WHERE catalog_name = current_catalog AND schema_name {among}"""
        )
        parts: dict[Name, list[tuple[int, str | None, str | None, str | None]]] = {}
        for schema, table, column, text, comment, place in sorted(rows, key=lambda row: int(row[-1])):
            spelled = column and self.spelled(table, column)
            parts.setdefault(Name(schema, self.spelled(table)), []).append((place, spelled, text, comment))
        return {key: _relation(key, found) for key, found in parts.items()}

    def resolve_types(self, declared: Sequence[str]) -> list[ColumnType]:
        if not declared:
            return []
        [row] = self.client.run("SELECT " + ", ".join(f"typeof(CAST(NULL AS {as_stored(each)}))" for each in declared))
        return [ColumnType(as_sql(name)) for name in row]


def _column_type(listed: str) -> ColumnType:
    """A view keeps a type that Iceberg would widen, and meets the same contract as a table made from it."""
    name = as_sql(listed)
    stored = as_stored(name)
    return ColumnType(name, base="" if stored == name else stored)


def _relation(name: Name, parts: Sequence[tuple[int, str | None, str | None, str | None]]) -> Relation:
    columns = {column: _column_type(text) for _, column, text, _ in parts if column and text}
    definition = next((text or "" for place, _, text, _ in parts if place == 0), None)
    return Relation(
        name=name,
        kind="table" if definition is None else "view",
        columns=columns,
        # A view finds its table by name, so only a change of columns can break it.
        identity=hashlib.sha256(repr(sorted(columns.items())).encode()).hexdigest()[:16],
        definition=definition or "",
        comment=next((comment for place, _, _, comment in parts if place < 0), None),
        column_comments={column: comment for _, column, _, comment in parts if column and comment},
    )
