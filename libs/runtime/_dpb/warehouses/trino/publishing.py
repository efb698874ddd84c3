"""Copies of Iceberg snapshots, and views that read them with their creator's rights, which is Trino's default."""

from collections.abc import Mapping
from typing import Any

from ...adapter import Copies, CopyJob, Name, Relation, Version, View, Views
from ...errors import ConnectionLost, RunError, WarehouseError
from .client import TrinoClient


class TrinoCopies(Copies):
    """Nothing keeps writers out, so what is copied is the very snapshot that passed."""

    client: TrinoClient

    def __init__(self, client: TrinoClient) -> None:
        super().__init__(client)
        self._columns: dict[tuple[str, Version], list[str]] = {}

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
        rows = self.client.value(f"SELECT count(*) FROM {self.client.quote(*table.name)} FOR VERSION AS OF {snapshot}")
        return Version(rows, f"{table.identity} {list(table.columns)} {snapshot}")

    def fill(self, job: CopyJob, version: Version) -> Mapping[str, Any]:
        stored = self._stored_columns(job.source, version)
        if stored != [column.lower() for column in job.source.columns][: len(stored)]:
            raise RunError(
                f"columns of {job.source.name} were renamed or dropped after its rows were written, so its snapshot "
                "is not what was audited; write to the table or build it anew, and run again"
            )
        return super().fill(job, version)

    def rows_of(self, table: Relation, version: Version) -> str:
        quote, stored = self.client.quote, self._stored_columns(table, version)
        columns = ", ".join(
            f"CAST({quote(name) if name.lower() in stored else 'NULL'} AS {column_type}) AS {quote(name)}"
            for name, column_type in table.columns.items()
        )
        return f"(SELECT {columns} FROM {self._snapshot(table, version)})"

    def _snapshot(self, table: Relation, version: Version) -> str:
        source, snapshot = self.client.quote(*table.name), version.token.rpartition(" ")[2]
        return f"(SELECT * FROM {source} LIMIT 0)" if snapshot == "empty" else f"{source} FOR VERSION AS OF {snapshot}"

    def _stored_columns(self, table: Relation, version: Version) -> list[str]:
        """A snapshot has the columns of its time, since ALTER TABLE makes no new one."""
        snapshot = self._snapshot(table, version)
        if (snapshot, version) not in self._columns:
            self._columns[snapshot, version] = self.client.columns_of(snapshot)
        return self._columns[snapshot, version]


class TrinoViews(Views):
    def may_see(self, view: View, column: str, records: Name) -> str:
        """A reader is a group. A product is a user."""
        readers = self.client.literals(view.record.pii_readers)
        if not view.record.pii_readers:
            return "false"
        return f"current_user IN ({readers}) OR arrays_overlap(current_groups(), ARRAY[{readers}])"
