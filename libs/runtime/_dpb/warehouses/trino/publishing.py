"""Copies of Iceberg snapshots, and views that read them with their creator's rights, which is Trino's default."""

from ...adapter import Copies, Name, Relation, Version, View, Views
from ...errors import ConnectionLost, WarehouseError


class TrinoCopies(Copies):
    """Nothing keeps writers out, so what is copied is the very snapshot that passed."""

    def version(self, table: Relation) -> Version | None:
        if table.kind != "table":
            return None
        refs = self.client.quote(table.name.schema, f"{table.name.name}$refs")
        try:
            snapshot = self.client.value(f"SELECT snapshot_id FROM {refs} WHERE name = 'main'")
        except ConnectionLost:
            raise
        except WarehouseError as error:
            # A materialized view has none, and nor has a table of another connector.
            if error.category != "TABLE_NOT_FOUND":
                raise
            return None
        if snapshot is None:
            return Version(0, f"{table.identity} empty")
        token = f"{table.identity} {list(table.columns)} {snapshot}"
        return Version(self.client.value(f"SELECT count(*) FROM {self.rows_of(table, Version(0, token))}"), token)

    def rows_of(self, table: Relation, version: Version) -> str:
        source, snapshot = self.client.quote(*table.name), version.token.rpartition(" ")[2]
        return f"(SELECT * FROM {source} LIMIT 0)" if snapshot == "empty" else f"{source} FOR VERSION AS OF {snapshot}"


class TrinoViews(Views):
    def may_see(self, view: View, column: str, records: Name) -> str:
        """A reader is a group. A product is a user."""
        readers = self.client.literals(view.record.pii_readers)
        if not view.record.pii_readers:
            return "false"
        return f"current_user IN ({readers}) OR arrays_overlap(current_groups(), ARRAY[{readers}])"
