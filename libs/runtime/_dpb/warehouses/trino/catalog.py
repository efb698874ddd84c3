"""Reads Trino's information schema. Every name is in lower case there, even one that was quoted."""

import hashlib
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from ...adapter import Catalog, ColumnType, Name, Relation, Schema

# Other warehouses' spellings, and then what Iceberg stores for a type that it lacks.
SPELLINGS = {
    r"(?:text|string|character varying|varchar|character|char)(?:\s*\(\s*\d+\s*\))?": "varchar",
    r"int2|int4|tinyint|smallint": "integer",
    r"int8": "bigint",
    r"float4": "real",
    r"float8|float": "double",
    r"bool": "boolean",
    r"bytea": "varbinary",
    r"numeric(\s*\([\d\s,]+\))?": r"decimal\1",
    r"timestamptz(?:\s*\(\d+\))?|timestamp(?:\s*\(\d+\))? with time zone": "timestamp(6) with time zone",
    r"(timestamp|time)(?:\s*\(\d+\))?(?: without time zone)?": r"\1(6)",
}


def as_stored(declared: str) -> str:
    declared = declared.strip()
    if declared.endswith("[]"):
        return f"array({as_stored(declared[:-2])})"
    for spelling, stored in SPELLINGS.items():
        # A word that more words follow is the name of a row's field.
        declared = re.sub(rf"\b(?:{spelling})(?=\s*(?:[,)]|$))", stored, declared, flags=re.IGNORECASE)
    return declared


class TrinoCatalog(Catalog):
    @cached_property
    def _login(self) -> str:
        return super().login()

    def login(self) -> str:
        return self._login

    def schemas(self, names: Collection[str]) -> dict[str, Schema]:
        rows = self.client.run("SELECT schema_name FROM information_schema.schemata")
        return {name: Schema() for (name,) in rows if name in names}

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
        return [ColumnType(name) for name in row]


def _relation(name: Name, parts: Sequence[tuple[int, str | None, str | None, str | None]]) -> Relation:
    columns = {column: ColumnType(text) for _, column, text, _ in parts if column and text}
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
