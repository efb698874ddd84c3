"""Puts a new table in the place of a copy, which costs a third of keeping its indexes current through a refill."""

import time

from ...adapter import CopyJob, Name
from ...adapter.client import Row
from .catalog import PostgresCatalog
from .client import APPLICATION_NAME, PostgresClient
from .indexes import PREFIX, Indexes

LARGE = 100_000
"""With fewer rows, a refill is too quick to be worth a lock."""
SHORT_QUERY_SECONDS = 0.5


class Swapper:
    def __init__(self, client: PostgresClient, catalog: PostgresCatalog) -> None:
        self.client, self.catalog = client, catalog

    def can_swap(self, copy: Name, rows: int) -> bool:
        holders = f"""SELECT pid, virtualtransaction FROM pg_locks
          WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
            AND relation = {self.client.oid(*copy)} AND mode = 'AccessShareLock' AND pid <> pg_backend_pid()"""
        in_the_way = f"{holders} UNION ALL {self._direct_readers(copy)}"
        return rows >= LARGE and self._is_as_made(copy) and self._end_soon(in_the_way)

    def has_direct_readers(self, copy: Name) -> bool:
        return bool(self._list_anew(self._direct_readers(copy)))

    def _direct_readers(self, copy: Name) -> str:
        """A backup reads the copy past its view, and its snapshot would find no rows in the new table."""
        return f"""SELECT pid, backend_xmin::text FROM pg_stat_activity
          WHERE datname = current_database() AND pid <> pg_backend_pid() AND (application_name = 'pg_dump'
            OR backend_xmin IS NOT NULL AND application_name NOT IN ('{APPLICATION_NAME}', 'dbt')
              AND has_table_privilege(usesysid, {self.client.oid(*copy)}, 'SELECT')
              AND pid NOT IN (SELECT pid FROM pg_locks WHERE NOT granted))"""

    def _is_as_made(self, copy: Name) -> bool:
        """What others have put on a copy would stay with the old table. Its one dependent is the port's view."""
        return len(self.catalog.dependents(copy)) == 1 and bool(
            self.client.run(
                f"""SELECT 1 FROM pg_class c WHERE oid = {self.client.oid(*copy)} AND relkind = 'r'
                AND pg_get_userbyid(relowner) = current_user AND relpersistence = 'p' AND NOT relrowsecurity
                AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)
                AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND (indisclustered OR indisreplident))
                AND NOT EXISTS (SELECT FROM pg_class part WHERE part.oid IN (SELECT c.oid
                    UNION SELECT c.reltoastrelid UNION SELECT indexrelid FROM pg_index WHERE indrelid = c.oid)
                  AND (reloptions IS NOT NULL OR reltablespace <> 0
                    OR (part.tableoid, part.oid) IN (SELECT classoid, objoid FROM pg_description)))
                AND NOT EXISTS (SELECT FROM pg_depend d JOIN pg_rewrite r ON (r.tableoid, r.oid) = (classid, objid)
                  JOIN pg_class v ON v.oid = ev_class
                  WHERE (refclassid, refobjid) = (c.tableoid, c.oid) AND v.reloptions IS NOT NULL)
                AND NOT EXISTS (SELECT FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid
                  WHERE attrelid = c.oid AND attnum > 0 AND (attnotnull OR attstattarget >= 0 OR attoptions IS NOT NULL
                    OR attstorage <> typstorage OR to_jsonb(a)->>'attcompression' <> ''))
                AND NOT EXISTS (SELECT FROM pg_depend d LEFT JOIN pg_class i ON (i.tableoid, i.oid) = (classid, objid)
                  WHERE (refclassid, refobjid) = (c.tableoid, c.oid) AND deptype = 'a'
                    AND starts_with(i.relname, '{PREFIX}') IS NOT TRUE)
                AND ({self.client.literals(copy)}) NOT IN (SELECT schemaname, tablename FROM pg_publication_tables)"""
            )
        )

    def swap(self, job: CopyJob, spare: CopyJob) -> None:
        Indexes(self.client, job).take_over(Indexes(self.client, spare))
        copy, new, aside = job.target, spare.target, Name(spare.target.schema, f"{spare.target.name}_")
        for table, name in ((copy, aside), (new, copy), (aside, new)):
            self.client.run(f"ALTER TABLE {self.client.quote(*table)} RENAME TO {self.client.quote(name.name)}")

    def outwait_snapshots(self, earlier: Name) -> bool:
        """The swap wrote the table's row in the catalog, so that row dates it. Autovacuum has no user."""
        return self._end_soon(
            f"""SELECT pid, backend_xmin::text FROM pg_stat_activity
            WHERE datname = current_database() AND usesysid IS NOT NULL AND pid <> pg_backend_pid()
              AND age(backend_xmin) >= (SELECT age(xmin) FROM pg_class WHERE oid = {self.client.oid(*earlier)})"""
        )

    def _end_soon(self, transactions: str) -> bool:
        """Whether those that the query lists now are gone shortly. It takes no lock, so no reader queues behind it."""
        give_up, running = time.monotonic() + SHORT_QUERY_SECONDS, self._list_anew(transactions)
        while running and time.monotonic() < give_up:
            time.sleep(0.02)
            running &= self._list_anew(transactions)
        return not running

    def _list_anew(self, transactions: str) -> set[Row]:
        self.client.run("SELECT pg_stat_clear_snapshot()")
        return {*self.client.run(transactions)}
