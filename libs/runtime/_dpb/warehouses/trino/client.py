"""Trino's dialect and errors. Each statement commits by itself."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from ...adapter import Client
from ...errors import ConnectionLost, LockTimeout, WarehouseError

COMMIT_ATTEMPTS = 8
COMPACTED_EVERY = 20
"""Runs, on average."""

# The driver tells these apart only in its text.
CONNECTION_FAULTS = {
    "error 401": "the server refused the login; check the connection's user and password",
    "CERTIFICATE_VERIFY_FAILED": "the server's certificate is not trusted; name it in the connection's `verify`",
    "suitable TLS CA certificate": "the certificate file is missing; check the connection's `verify`",
    "BadStatusLine": "the server does not speak plain HTTP on this port; give a password, which turns on HTTPS",
    "WRONG_VERSION_NUMBER": "the server does not speak HTTPS on this port; give its HTTPS port, or no password",
}


class TrinoClient(Client):
    now_sql = "CAST(current_timestamp(6) AT TIME ZONE 'UTC' AS timestamp(6))"
    # Writes of different products then never conflict.
    state_table_options = "WITH (partitioning = ARRAY['product'])"

    def address(self) -> str:
        return repr([getattr(self.connection, part) for part in ("host", "port", "catalog", "user")])

    def begin(self) -> None:
        pass

    def end(self, commit: bool) -> None:
        pass

    def send(self, sql: str) -> list[Any]:
        """Iceberg refuses the later of two writes to the same rows, and keeps nothing of it."""
        for attempt in range(1, COMMIT_ATTEMPTS):
            try:
                return super().send(sql)
            except Exception as error:
                if not _is_conflict(error):
                    raise
            time.sleep(random.uniform(0, 0.2 * attempt))
        return super().send(sql)

    def explain(self, error: Exception) -> WarehouseError:
        name = getattr(error, "error_name", None)
        text = str(getattr(error, "message", error))
        if _is_conflict(error):
            return LockTimeout(f"another session keeps writing to the same table ({text}); stop it, and run again")
        for sign, explanation in CONNECTION_FAULTS.items():
            if name is None and sign in text:
                return ConnectionLost(f"{explanation} ({text})")
        if name is None or getattr(error, "error_type", None) == "INTERNAL_ERROR" and "GENERIC" not in name:
            return ConnectionLost(f"the server did not answer ({text}); check it and the connection, and run again")
        if name == "PERMISSION_DENIED":
            return WarehouseError(f"{text}; if the rules file is behind, install the one of `dpb roles`", name)
        return WarehouseError(text, name)

    def columns_of(self, source: str) -> list[str]:
        with self.explaining(), closing(self.connection.cursor()) as cursor:
            cursor.execute(f"SELECT * FROM {source} LIMIT 0").fetchall()
            return [column[0].lower() for column in cursor.description]

    @contextmanager
    def as_user(self, user: str) -> Iterator[None]:
        self.run(f"SET SESSION AUTHORIZATION {self.text(user)}")
        try:
            yield
        finally:
            self.run("RESET SESSION AUTHORIZATION")

    def compact(self, tables: Sequence[str]) -> None:
        """Each write leaves a file and a snapshot behind, which slow every later read."""
        if random.randrange(COMPACTED_EVERY) == 0:
            for table in tables:
                with suppress(WarehouseError):
                    self.run(f"ALTER TABLE {table} EXECUTE optimize")
                    self.run(f"ALTER TABLE {table} EXECUTE expire_snapshots")

    def is_among(self, column: str, column_type: str, values: Sequence[str]) -> str:
        casts = ", ".join(f"CAST({self.literal(value)} AS {column_type})" for value in values)
        return f"{self.quote(column)} IN ({casts})"

    def epoch(self, time: str, time_type: str) -> str:
        if time_type.endswith("with time zone"):
            return f"to_unixtime({time})"
        return f"to_unixtime(with_timezone(CAST({time} AS timestamp(6)), 'UTC'))"


def _is_conflict(error: Exception) -> bool:
    return getattr(error, "error_name", None) == "TRANSACTION_CONFLICT" or (
        getattr(error, "error_name", None) == "ICEBERG_COMMIT_ERROR" and "conflicting" in str(error)
    )
