"""Tells whether a table has changed, and copies it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .catalog import ColumnType, Name, Relation
from .client import Client


@dataclass(frozen=True)
class Version:
    rows: int
    token: str
    """Differs after any change to the table's rows or columns."""


@dataclass(frozen=True)
class CopyJob:
    source: Relation
    target: Name
    existing: Relation | None
    columns: Mapping[str, ColumnType]
    key: Sequence[str] = ()
    """Known to be unique and never NULL."""
    indexes: Sequence[Sequence[str]] = ()
    progress: Mapping[str, Any] | None = None
    """What `fill` returned at the last publish."""
    spare: Name | None = None
    """A free name. `fill` may build a new table under it and leave the copy alone; `swap` is then called."""

    @property
    def changes_columns(self) -> bool:
        return self.existing is not None and self.existing.columns != self.columns


class Copies(ABC):
    def __init__(self, client: Client) -> None:
        self.client = client

    @abstractmethod
    def version(self, table: Relation) -> Version | None:
        """None where the warehouse cannot tell, as for a view."""

    def hold(self, table: Name) -> None:  # noqa: B027
        """Keeps writers out until the transaction ends. A warehouse that cannot must copy the version it is given."""

    def prepare(self, job: CopyJob) -> None:  # noqa: B027
        """Does, in a short transaction of its own, what readers would otherwise wait for all through `fill`."""

    def fill(self, job: CopyJob, version: Version) -> Mapping[str, Any]:
        """Makes the copy hold that version of the source. The result is stored as JSON."""
        quote = self.client.quote
        if job.existing is None or job.changes_columns or job.progress != {"token": version.token}:
            self.client.run(
                f"CREATE OR REPLACE TABLE {quote(*job.target)} AS "
                f"SELECT {self.client.names(job.columns)} FROM {self.rows_of(job.source, version)}"
            )
        return {"token": version.token}

    def rows_of(self, table: Relation, version: Version) -> str:
        """What follows FROM, to read that version."""
        return self.client.quote(*table.name)

    def swap(self, job: CopyJob) -> None:
        """Exchanges the names of the copy and of the spare. The views are written next."""
        raise NotImplementedError

    def has_direct_readers(self, copy: Name) -> bool:
        """Whether an open transaction may read a swapped copy past its view. It is asked just before the commit."""
        raise NotImplementedError

    def outwait_snapshots(self, earlier: Name) -> bool:
        """Whether, after a short wait, no transaction is left from before this table was swapped out."""
        raise NotImplementedError

    def switch_columns(self, job: CopyJob) -> None:  # noqa: B027
        """Where `fill` wrote new columns beside the old ones, gives them their names. The views are written next."""

    def drop_old_columns(self, job: CopyJob) -> None:  # noqa: B027
        """Ends a change of columns, once no view of a port reads the old ones."""

    def index_differences(self, job: CopyJob) -> list[str]:
        return []
