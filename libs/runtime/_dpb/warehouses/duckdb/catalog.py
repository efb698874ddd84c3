"""Reads DuckDB's catalog. It ignores the letter case of names, even in quotes."""

import hashlib
from collections.abc import Collection, Sequence

from ...adapter import Catalog, ColumnType, Name, Relation, Schema

HERE = "database_name = current_database()"
RELATIONS = f"""(
  SELECT lower(schema_name) AS schema_name, table_name AS name, 'table' AS kind, comment, '' AS definition
  FROM duckdb_tables() WHERE {HERE}
  UNION ALL
  SELECT lower(schema_name), view_name, 'view', comment, sql FROM duckdb_views() WHERE {HERE} AND NOT internal
)"""


class DuckdbCatalog(Catalog):
    def schemas(self, names: Collection[str]) -> dict[str, Schema]:
        rows = self.client.run(f"SELECT lower(schema_name) FROM duckdb_schemas() WHERE {HERE}")
        return {name: Schema() for (name,) in rows if name in names}

    def relations(self, schemas: Collection[str], name: str | None = None) -> dict[Name, Relation]:
        def where(name_column: str) -> str:
            of_name = "" if name is None else f" AND lower({name_column}) = {self.client.literal(name.lower())}"
            return f"WHERE lower(schema_name) IN ({self.client.literals(schemas)}){of_name}"

        columns: dict[Name, dict[str, ColumnType]] = {}
        comments: dict[Name, dict[str, str]] = {}
        for schema, table, column, column_type, comment in self.client.run(
            "SELECT lower(schema_name), table_name, column_name, data_type, comment "
            f"FROM duckdb_columns() {where('table_name')} AND {HERE} ORDER BY column_index"
        ):
            key, column = Name(schema, self.spelled(table)), self.spelled(table, column)
            columns.setdefault(key, {})[column] = ColumnType(column_type)
            if comment:
                comments.setdefault(key, {})[column] = comment
        relations = {}
        for schema, table, kind, comment, definition in self.client.run(f"FROM {RELATIONS} {where('name')}"):
            key = Name(schema, self.spelled(table))
            # A view finds its table by name, so only a change of columns can break it.
            identity = hashlib.sha256(repr(sorted(columns.get(key, {}).items())).encode()).hexdigest()[:16]
            relations[key] = Relation(
                key, kind, columns.get(key, {}), identity, definition, True, comment, comments.get(key, {})
            )
        return relations

    def resolve_types(self, declared: Sequence[str]) -> list[ColumnType]:
        if not declared:
            return []
        rows = self.client.run("DESCRIBE SELECT " + ", ".join(f"CAST(NULL AS {each})" for each in declared))
        return [ColumnType(row[1]) for row in rows]

    def comments(self, prefix: str) -> dict[Name, str]:
        where = f"WHERE starts_with(comment, {self.client.literal(prefix)})"
        rows = self.client.run(f"SELECT schema_name, name, comment FROM {RELATIONS} {where}")
        return {Name(schema, self.spelled(name)): comment for schema, name, comment in rows}

    def is_empty(self, schema: str) -> bool:
        here = f"WHERE {HERE} AND lower(schema_name) = {self.client.literal(schema)}"
        others = (f"SELECT 1 FROM duckdb_{kind}() {here}" for kind in ("sequences", "types", "functions"))
        return super().is_empty(schema) and not self.client.run(" UNION ALL ".join(others))

    def objections(self, schemas: Collection[str]) -> list[str]:
        database = self.client.value("SELECT lower(current_database())")
        text = "the schema {} is named like the database file, which DuckDB finds ambiguous; rename the file"
        return [text.format(schema) for schema in schemas if schema == database]
