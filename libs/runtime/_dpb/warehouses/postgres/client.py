"""Transactions, locks and errors on Postgres. Every setting is local, because a pooler may share the session."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ...adapter import Client, Relation
from ...errors import ConnectionLost, LockTimeout, WarehouseError

APPLICATION_NAME = "datapatchbay"

PATIENCE_SECONDS = 10
"""How long to wait for a lock that another session holds."""
LOCK_ATTEMPT_SECONDS = 0.5
"""Readers queue behind a request for a lock. It is withdrawn after this long, before any of them seeks a deadlock."""
FROZEN_SECONDS = 5
"""The server ends a session that falls silent for this long while it keeps readers out."""
IDLE_SECONDS = 60
"""Likewise, while it keeps only other runs out."""

LOCK_HINT = "end that session (see pg_stat_activity) or wait for it, and run again"


class PostgresClient(Client):
    now_sql = "clock_timestamp() AT TIME ZONE 'UTC'"

    def __init__(self, connection: Any) -> None:  # noqa: ANN401
        super().__init__(connection)
        self.driver_begins = not getattr(connection, "autocommit", False)
        if hasattr(connection, "prepare_threshold"):
            # A prepared statement would stay behind in a pooler's session.
            connection.prepare_threshold = None
        self._isolation = "READ COMMITTED"

    def explain(self, error: Exception) -> WarehouseError:
        """Leaves out the error's detail, which quotes rows."""
        state = getattr(error, "sqlstate", None) or getattr(error, "pgcode", None)
        parts = [getattr(getattr(error, "diag", None), f"message_{part}", None) for part in ("primary", "hint")]
        text = "; ".join(filter(None, parts)) or " ".join(str(error).split())
        category = f"{type(error).__name__} (SQLSTATE {state})"
        if state in ("55P03", "40P01"):
            return LockTimeout(f"another session holds a lock that is needed; {LOCK_HINT}", category)
        is_silent = state is None and type(error).__name__ in ("OperationalError", "InterfaceError", "DatabaseError")
        if is_silent or (state or "").startswith(("08", "57P", "25P03")):
            fix = "nothing unfinished was kept, so check the server and run again"
            return ConnectionLost(f"the connection was lost ({text}); {fix}", category)
        return WarehouseError(text, category)

    def begin(self) -> None:
        if self.driver_begins:
            # Whatever set the connection up may have left a transaction open.
            self.end(commit=True)
        self.run(
            f"""{"" if self.driver_begins else "BEGIN;"}
            SET TRANSACTION ISOLATION LEVEL {self._isolation};
            SELECT pg_catalog.set_config('dpb.search_path', pg_catalog.current_setting('search_path'), true);
            SET LOCAL search_path = pg_catalog, pg_temp;
            SET LOCAL lock_timeout = '{PATIENCE_SECONDS}s';
            SET LOCAL idle_in_transaction_session_timeout = '{IDLE_SECONDS}s';
            SET LOCAL jit = off;
            SELECT set_config('application_name', '{APPLICATION_NAME}', true)
            WHERE current_setting('application_name') = ''"""
        )

    def end(self, commit: bool) -> None:
        if not self.driver_begins:
            return super().end(commit)
        with self.explaining():
            (self.connection.commit if commit else self.connection.rollback)()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self._isolation = "REPEATABLE READ"
        try:
            with self.transaction(), self.attempt(keep=False):
                yield
        finally:
            self._isolation = "READ COMMITTED"

    @contextmanager
    def attempt(self, keep: bool = True) -> Iterator[None]:
        undo = "ROLLBACK TO SAVEPOINT attempt; RELEASE SAVEPOINT attempt"
        self.run("SAVEPOINT attempt")
        try:
            yield
        except Exception:
            with suppress(WarehouseError):
                self.run(undo)
            raise
        self.run("RELEASE SAVEPOINT attempt" if keep else undo)

    def use_search_path(self, of_login: bool) -> None:
        """Users' SQL gets the login's search path. Ours does not, since others may create functions on it."""
        path = "pg_catalog.current_setting('dpb.search_path')" if of_login else "'pg_catalog, pg_temp'"
        self.run(f"SELECT pg_catalog.set_config('search_path', {path}, true)")

    def lock(self, key: str) -> None:
        """A run that was killed may hold the key until its statement ends."""
        self.run(
            f"""SET LOCAL lock_timeout = '10min';
            SELECT pg_advisory_xact_lock(hashtextextended({self.text(f"datapatchbay {key}")}, 0));
            SET LOCAL lock_timeout = '{PATIENCE_SECONDS}s'"""
        )

    def keep_readers_out(self, relations: Sequence[Relation], seconds: float | None = None) -> None:
        """Takes all the locks or none, in short attempts, so that readers neither wait long nor deadlock."""
        give_up = time.monotonic() + (PATIENCE_SECONDS if seconds is None else seconds)
        # A reader locks a view before the table beneath it.
        ordered = sorted(relations, key=lambda relation: (relation.kind != "view", relation.name))
        # Autovacuum gives way only to a request that waits longer than ours below. Readers pass this one.
        for table in (relation for relation in ordered if relation.kind != "view"):
            self.run(f"LOCK TABLE {self.quote(*table.name)} IN SHARE UPDATE EXCLUSIVE MODE")
        while True:
            withdraw = time.monotonic() + LOCK_ATTEMPT_SECONDS
            try:
                with self.attempt():
                    self.run(f"SET LOCAL idle_in_transaction_session_timeout = '{FROZEN_SECONDS}s'")
                    for relation in ordered:
                        milliseconds = max(1, round((withdraw - time.monotonic()) * 1000))
                        self.run(f"SET LOCAL lock_timeout = {milliseconds}; {self._exclusive_lock(relation)}")
                    # Readers are waiting from here on, so no other lock is worth a long wait.
                    self.run(f"SET LOCAL lock_timeout = {round(LOCK_ATTEMPT_SECONDS * 1000)}")
                return
            except LockTimeout:
                if time.monotonic() >= give_up:
                    raise LockTimeout(f"another session holds a lock on {relation.name}; {LOCK_HINT}") from None
            time.sleep(random.uniform(0.1, 0.5))

    def _exclusive_lock(self, relation: Relation) -> str:
        target = self.quote(*relation.name)
        # This locks a view alone, where LOCK TABLE would lock all that it reads.
        return f"ALTER VIEW {target} RESET (check_option)" if relation.kind == "view" else f"LOCK TABLE {target}"

    def text(self, text: str) -> str:
        """A backslash is then read the same under any standard_conforming_strings."""
        return "E" + super().text(text.replace("\\", "\\\\")) if "\\" in text else super().text(text)

    def oid(self, schema: str, name: str) -> str:
        """SQL for a relation's id. Unlike to_regclass, it needs no right on the schema."""
        return (
            "(SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace "
            f"WHERE n.nspname = {self.text(schema)} AND c.relname = {self.text(name)})"
        )
