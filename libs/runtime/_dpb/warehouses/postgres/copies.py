"""Keeps a copy equal to its table."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from ...adapter import Copies, CopyJob, Name, Relation, Version
from ...errors import RunError
from .catalog import PostgresCatalog
from .client import PostgresClient
from .indexes import Indexes
from .rows import RowCopier
from .swapping import Swapper

STALE_STATISTICS = 0.02
"""The share of the rows that may change before the copy is analyzed again."""


def _of_spare(job: CopyJob) -> CopyJob:
    assert job.spare
    return replace(job, target=job.spare, existing=None, progress=None, spare=None)


class PostgresCopies(Copies):
    client: PostgresClient

    def __init__(self, client: PostgresClient, catalog: PostgresCatalog) -> None:
        super().__init__(client)
        self.catalog, self.swapper = catalog, Swapper(client, catalog)

    def version(self, table: Relation) -> Version | None:
        """Any write gives a row the id of a new transaction, while VACUUM keeps the id that it has."""
        layout = self._layout(table.name) if table.kind == "table" else None
        if layout is None:
            return None
        # A difference of two ages is the transaction's id, at a third of the cost of casting it.
        writer = "(age(xmin)::bigint - (SELECT age('3'::xid))) & 4294967295"
        source = self.client.quote(*table.name)
        [(rows, writers)] = self.client.run(f"SELECT count(*), sum(hashint8({writer}))::text FROM {source}")
        return Version(rows, f"{layout} {writers}")

    def _layout(self, table: Name) -> str | None:
        """Changes where rows or values can arrive without a write, as with a partition or a column's default."""
        layout: str | None = self.client.value(
            f"""WITH RECURSIVE part (id) AS (
              SELECT {self.client.oid(*table)} UNION SELECT inhrelid FROM pg_inherits JOIN part ON inhparent = id)
            SELECT string_agg(concat_ws(' ', id, attnum, attname, atttypid, atttypmod), ',' ORDER BY id, attnum)
            FROM part JOIN pg_class c ON c.oid = id JOIN pg_attribute ON attrelid = id AND NOT attisdropped
            HAVING bool_and(relkind <> 'f')"""
        )
        return layout and hashlib.sha256(layout.encode()).hexdigest()[:16]

    def hold(self, table: Name) -> None:
        kind = self.client.value(f"SELECT relkind::text FROM pg_class WHERE oid = {self.client.oid(*table)}")
        if kind in ("r", "p"):
            self.client.run(f"LOCK TABLE {self.client.quote(*table)} IN SHARE MODE")
        elif kind == "m":
            # LOCK TABLE refuses a materialized view. This changes nothing, and keeps any REFRESH out.
            self.client.run(f"ALTER MATERIALIZED VIEW {self.client.quote(*table)} RESET (user_catalog_table)")

    def _stored_as(self, job: CopyJob) -> dict[str, str]:
        """A new or retyped column is filled under a name of its own, so that readers go on with the old ones."""
        existing = job.existing.columns if job.existing else job.columns
        return {
            name: name
            if existing.get(name) == new
            else f"dpb_{hashlib.sha256(f'{name} {new}'.encode()).hexdigest()[:12]}"
            for name, new in job.columns.items()
        }

    def _additions(self, job: CopyJob, copy: Relation) -> dict[str, str]:
        stored_as = self._stored_as(job)
        return {stored_as[name]: str(new) for name, new in job.columns.items() if stored_as[name] not in copy.columns}

    def _alter(self, copy: Relation, changes: list[str]) -> None:
        if changes:
            self.client.keep_readers_out([copy])
            self.client.run(f"ALTER TABLE {self.client.quote(*copy.name)} {', '.join(changes)}")

    def prepare(self, job: CopyJob) -> None:
        copy = self.catalog.relation(job.target)
        if copy is None:
            return
        quote, literal = self.client.quote, self.client.literal
        is_domain = "SELECT typtype = 'd' FROM pg_type WHERE oid = {}::regtype"
        changes = [
            f"ADD COLUMN {quote(name)} {column_type}"
            for name, column_type in self._additions(job, copy).items()
            if not self.client.value(is_domain.format(literal(column_type.partition(" COLLATE ")[0])))
        ]
        # A publication refuses to delete from a table that has no replica identity.
        if self.client.run(
            f"""SELECT 1 FROM pg_class c WHERE oid = {self.client.oid(*copy.name)} AND relreplident = 'd'
            AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)
            AND ({self.client.literals(copy.name)}) IN (SELECT schemaname, tablename FROM pg_publication_tables)"""
        ):
            changes.append("REPLICA IDENTITY FULL")
        self._alter(copy, changes)
        Indexes(self.client, job).drop_unwanted(copy)

    def fill(self, job: CopyJob, version: Version) -> Mapping[str, Any]:
        quote, target, stored_as = self.client.quote, self.client.quote(*job.target), self._stored_as(job)
        indexes = Indexes(self.client, job)
        if job.existing is None:
            columns = ", ".join(f"{quote(name)} {column_type}" for name, column_type in job.columns.items())
            self.client.run(f"CREATE TABLE {target} ({columns}); ALTER TABLE {target} REPLICA IDENTITY FULL")
        basis = [self._layout(job.source.name), self._files(job), list(job.key), sorted(job.columns)]
        last = job.progress if job.progress and job.progress.get("basis") == basis and not job.changes_columns else {}
        # Whatever writes to the table after this publish has at least this id.
        horizon = int(self.client.value("SELECT pg_snapshot_xmin(pg_current_snapshot())::text"))

        can_swap = cache(lambda: job.spare is not None and self.swapper.can_swap(job.target, version.rows))
        changed = 0 if last.get("token") == version.token else None
        if changed is None and job.existing and not job.changes_columns and (equals := indexes.key_operators()):
            changed = RowCopier(self.client, job, equals).write_changes(version.rows, last, horizon, can_swap)
        if changed is None:
            if can_swap():
                return self.fill(_of_spare(job), version)
            self._refill(job, stored_as)
        is_indexed_anew = indexes.create_missing(stored_as)
        unanalyzed = None if changed is None or is_indexed_anew else changed + last.get("unanalyzed", 0)
        if unanalyzed is None or unanalyzed > version.rows * STALE_STATISTICS:
            self.client.run(f"ANALYZE {target}")
            unanalyzed = 0
        return dict(basis=basis, token=version.token, rows=version.rows, horizon=horizon, unanalyzed=unanalyzed)

    def _files(self, job: CopyJob) -> str:
        """Changes when the copy is truncated or created anew."""
        return str(self.client.value(f"SELECT pg_relation_filenode({self.client.oid(*job.target)})::text"))

    def _refill(self, job: CopyJob, stored_as: Mapping[str, str]) -> None:
        quote, target = self.client.quote, self.client.quote(*job.target)
        values = {stored: quote(name) for name, stored in stored_as.items()}
        if job.existing:
            self.client.run(f"DELETE FROM {target}")
            # A domain may forbid NULL, so such a column can neither be added to old rows nor be left to its default.
            self._alter(
                job.existing, [f"ADD COLUMN {quote(n)} {t}" for n, t in self._additions(job, self._copy(job)).items()]
            )
            old = {name: each for name, each in job.existing.columns.items() if name not in values}
            values.update((name, f"(SELECT NULL::{column_type} WHERE false)") for name, column_type in old.items())
        self.client.run(
            f"INSERT INTO {target} ({self.client.names(values)}) "
            f"SELECT {', '.join(values.values())} FROM {quote(*job.source.name)}"
        )

    def _copy(self, job: CopyJob) -> Relation:
        copy = self.catalog.relation(job.target)
        assert copy
        return copy

    def swap(self, job: CopyJob) -> None:
        self.swapper.swap(job, _of_spare(job))

    def has_direct_readers(self, copy: Name) -> bool:
        return self.swapper.has_direct_readers(copy)

    def outwait_snapshots(self, earlier: Name) -> bool:
        return self.swapper.outwait_snapshots(earlier)

    def switch_columns(self, job: CopyJob) -> None:
        """A view that reads an old column follows it to its new name, until that view is written again."""
        quote, columns = self.client.quote, self._copy(job).columns
        rename = f"ALTER TABLE {quote(*job.target)} RENAME COLUMN"
        for name, stored in self._stored_as(job).items():
            if stored != name:
                if name in columns:
                    self.client.run(f"{rename} {quote(name)} TO {quote(f'{stored}_old')}")
                self.client.run(f"{rename} {quote(stored)} TO {quote(name)}")

    def drop_old_columns(self, job: CopyJob) -> None:
        names = {f"{stored}_old": name for name, stored in self._stored_as(job).items()}
        for column in [column for column in self._copy(job).columns if column not in job.columns]:
            if dependents := self.catalog.dependents(job.target, column):
                raise RunError(
                    f"could not publish: {job.target}.{names.get(column, column)} has to change or go, "
                    f"but is used by {', '.join(dependents)}; drop those, or have them read the port, and run again"
                )
            self.client.run(f"ALTER TABLE {self.client.quote(*job.target)} DROP COLUMN {self.client.quote(column)}")

    def index_differences(self, job: CopyJob) -> list[str]:
        return Indexes(self.client, job).differences()
