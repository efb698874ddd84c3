"""Writes to a copy only the rows that differ, by their key."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...adapter import CopyJob
from .client import PostgresClient

SAMPLE_ROWS = 2000
FEW = 0.2
"""Up to this share of the rows, looking each one up costs less than joining the two tables."""
LONGEST_AGE = 2**30
"""Transaction ids wrap around, so only those that are close can be compared."""


class RowCopier:
    """In its SQL, `b` is the built table and `c` the copy."""

    def __init__(self, client: PostgresClient, job: CopyJob, equals: Sequence[str]) -> None:
        self.client, self.columns = client, [client.quote(column) for column in job.columns]
        self.built, self.copy = client.quote(*job.source.name), client.quote(*job.target)
        keys = zip(map(client.quote, job.key), equals, strict=True)
        self.same_key = " AND ".join(f"c.{column} {equal} b.{column}" for column, equal in keys)
        # Compares the stored bytes, so it serves for every type, and tells 1.0 from 1.00.
        self.same_row = f"record_image_eq(ROW({self._of('b')}), ROW({self._of('c')}))"
        self.look_up = (
            f"LEFT JOIN LATERAL (SELECT c.ctid AS place, {self.same_row} AS is_same "
            f"FROM {self.copy} c WHERE {self.same_key} OFFSET 0) AS old ON true"
        )

    def _of(self, table: str) -> str:
        return ", ".join(f"{table}.{column}" for column in self.columns)

    def write_changes(
        self, rows: int, last: Mapping[str, Any], horizon: int, can_swap: Callable[[], bool]
    ) -> int | None:
        """Returns how many rows it wrote, or None where the copy is to be refilled or swapped."""
        is_known = bool(last) and 0 <= horizon - last["horizon"] < LONGEST_AGE
        is_recent = f"age(b.xmin) <= (SELECT age('{last['horizon'] % 2**32}'::xid))" if is_known else "true"
        recent, same = self._sample(rows, is_recent)
        if recent > 0.95 and (same < 0.5 or can_swap()):
            return None
        self.client.run("SET LOCAL work_mem = '64MB'")
        if recent <= FEW:
            changes = f"old.place FROM {self.built} b {self.look_up} WHERE {is_recent} AND old.is_same IS NOT TRUE"
        else:
            changes = (
                f"c.ctid FROM {self.built} b LEFT JOIN {self.copy} c ON {self.same_key} "
                f"WHERE {is_recent} AND (c.ctid IS NULL OR NOT {self.same_row})"
            )
        before = last["rows"] if is_known else self.client.value(f"SELECT count(*) FROM {self.copy}")
        updated, inserted = self._upsert(changes)
        # The copy has every key of the table by now, so with as many rows it has no other.
        deleted = self._delete() if before + inserted != rows else 0
        return updated + inserted + deleted if before + inserted - deleted == rows else None

    def _sample(self, rows: int, is_recent: str) -> tuple[float, float]:
        """The shares of the rows that were written since the last publish, and that the copy already has."""
        # A sample of pages: small enough to be cheap, and of enough pages to be fair.
        percent = min(100, max(0.2, 100 * SAMPLE_ROWS / max(rows, 1)))
        [(recent, same)] = self.client.run(
            f"SELECT avg(({is_recent})::int) AS recent, avg((old.is_same IS TRUE)::int) AS same "
            f"FROM {self.built} b TABLESAMPLE SYSTEM ({percent}) {self.look_up}"
        )
        return float(recent or 0), float(same or 0)

    def _upsert(self, changes: str) -> tuple[int, int]:
        values = ", ".join(f"v{index}" for index in range(len(self.columns)))
        assignments = ", ".join(f"{column} = changed.v{index}" for index, column in enumerate(self.columns))
        [(updated, inserted)] = self.client.run(
            f"""WITH changed ({values}, place) AS MATERIALIZED (SELECT {self._of("b")}, {changes}),
            updated AS (
              UPDATE {self.copy} c SET {assignments} FROM changed
              WHERE c.ctid = changed.place AND c.ctid = ANY (ARRAY(SELECT place FROM changed WHERE place IS NOT NULL))),
            inserted AS (
              INSERT INTO {self.copy} ({", ".join(self.columns)}) SELECT {values} FROM changed WHERE place IS NULL)
            SELECT count(place) AS updated, count(*) - count(place) AS inserted FROM changed"""
        )
        return updated, inserted

    def _delete(self) -> int:
        gone = f"DELETE FROM {self.copy} c WHERE NOT EXISTS (SELECT FROM {self.built} b WHERE {self.same_key})"
        return int(self.client.value(f"WITH gone AS ({gone} RETURNING 1) SELECT count(*) FROM gone"))
