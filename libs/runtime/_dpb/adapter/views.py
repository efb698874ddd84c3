"""Writes the views of the ports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .catalog import ColumnType, Name, Relation
from .client import Client


@dataclass(frozen=True, kw_only=True)
class ViewRecord:
    """What the state holds of a view. The names of the fields are stored in warehouses."""

    source: str | None = None
    """The schema of the table that it reads, which has the view's name."""
    columns: Sequence[str] = ()
    """Those that have values. Any other column of the view is NULL."""
    pii: Sequence[str] = ()
    pii_readers: Sequence[str] = ()
    unmasked: Sequence[str] = ()
    """Columns that have stopped being PII, and keep a mask for snapshots that still hold the old values."""
    follows_state: bool = False
    """Whether its masks read this record, so that saving the record applies them."""
    shape: str | None = None
    """Names the publish that gave it these columns or this table. An older snapshot has no rows that fit."""
    earlier_copy: str | None = None
    earlier_shape: str | None = None
    """After a swap, a snapshot that has this shape reads that table, which is beside the source."""
    fingerprint: str | None = None
    withdrawn: bool = False
    """It has left the contract, and stays, without grants, for what depends on it."""
    former_of: str | None = None
    """Set on an earlier version of the view of this name, which stays for what depends on it."""


@dataclass(frozen=True)
class View:
    product: str
    name: Name
    source: Name
    columns: Mapping[str, ColumnType]
    record: ViewRecord


class Views:
    def __init__(self, client: Client) -> None:
        self.client = client

    def set_up(self, records: Name) -> None:
        """Adds what the views need to a new state schema. `records` is the table that holds each `ViewRecord`."""

    def write(self, view: View, records: Name) -> None:
        quote = self.client.quote
        columns = ", ".join(f"{self._column(view, name, records)} AS {quote(name)}" for name in view.columns)
        self.client.run(
            f"CREATE OR REPLACE VIEW {quote(*view.name)} AS SELECT {columns} FROM {self.rows(view, records)}"
        )

    def _column(self, view: View, name: str, records: Name) -> str:
        null = self.null(view.columns[name])
        if name not in view.record.columns:
            return null
        if name in view.record.pii or name in view.record.unmasked:
            return f"CASE WHEN {self.may_see(view, name, records)} THEN {self.client.quote(name)} ELSE {null} END"
        return self.client.quote(name)

    def null(self, column_type: ColumnType) -> str:
        return f"CAST(NULL AS {column_type})"

    def may_see(self, view: View, column: str, records: Name) -> str:
        """The condition that whoever runs the query gets this column's values."""
        return "false"

    def rows(self, view: View, records: Name) -> str:
        """What follows FROM."""
        return self.client.quote(*view.source)

    def describe(self, view: Name, column: str | None, text: str | None) -> None:
        target = f"COLUMN {self.client.quote(*view, column)}" if column else f"VIEW {self.client.quote(*view)}"
        self.client.run(f"COMMENT ON {target} IS {self.client.literal(text)}")

    def lock(self, relations: Sequence[Relation], seconds: float | None = None) -> None:
        """Keeps readers out until the transaction ends. Raises `LockTimeout` where one does not leave in time."""

    # The rest is needed only where `Catalog.dependents` finds any.

    def detach(self, view: Relation, records: Name) -> None:
        """Keeps the view's columns, but has it read nothing and refuse every query."""
        raise NotImplementedError

    def forward(self, former: Relation, view: View, records: Name) -> None:
        """Keeps the columns of a former version of a view, and has it read the present one."""
        raise NotImplementedError
