"""Sends SQL over a DB-API connection, in the warehouse's dialect."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from datetime import datetime, timezone
from typing import Any

from ..errors import WarehouseError

Value = str | int | float | bool | datetime | None
Row = tuple[Any, ...]


class Client(ABC):
    now_sql = "current_timestamp AT TIME ZONE 'UTC'"
    """Where a warehouse serves several machines, its clock is the one that they share."""
    state_table_options = ""
    """Follows the columns where a table of the state is created."""

    def __init__(self, connection: Any) -> None:  # noqa: ANN401
        self.connection = connection

    @abstractmethod
    def explain(self, error: Exception) -> WarehouseError:
        """The run-time's error for one that the driver raised."""

    def address(self) -> str | None:
        """Names the warehouse and the login. Where queries are slow, it lets a process look for the state only once."""
        return None

    def send(self, sql: str) -> list[Any]:
        with closing(self.connection.cursor()) as cursor:
            # With no parameters, a driver leaves % and ? alone.
            cursor.execute(sql)
            return list(cursor.fetchall()) if cursor.description else []

    def run(self, sql: str) -> list[Row]:
        with self.explaining():
            return [tuple(row.values() if isinstance(row, Mapping) else row) for row in self.send(sql)]

    def value(self, sql: str) -> Any:  # noqa: ANN401
        """The first value of the first row, or None."""
        return next((row[0] for row in self.run(sql)), None)

    def now(self) -> datetime:
        now: datetime = self.value(f"SELECT {self.now_sql}")
        return now.replace(tzinfo=timezone.utc)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except WarehouseError:
            raise
        except Exception as error:
            # A driver's own text may quote a row, so no traceback is to show it.
            raise self.explain(error) from None

    def begin(self) -> None:
        self.run("BEGIN")

    def end(self, commit: bool) -> None:
        self.run("COMMIT" if commit else "ROLLBACK")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            self.begin()
            yield
            self.end(commit=True)
        except BaseException:
            # On a lost connection this fails too, and would hide the cause.
            with suppress(WarehouseError):
                self.end(commit=False)
            raise

    def snapshot(self) -> AbstractContextManager[None]:
        """The queries within see the same rows, as far as the warehouse can. Use `attempt` for one that may fail."""
        return nullcontext()

    def attempt(self) -> AbstractContextManager[None]:
        """A statement that fails within does not spoil the transaction or snapshot around it."""
        return nullcontext()

    def lock(self, key: str) -> None:  # noqa: B027
        """Waits until no other transaction holds this key, then holds it until this transaction ends."""

    def compact(self, tables: Sequence[str]) -> None:  # noqa: B027
        """Called for the state's tables at the end of each run, for a warehouse that does not tidy them by itself."""

    def quote(self, *names: str) -> str:
        return ".".join('"' + name.replace('"', '""') + '"' for name in names if name)

    def names(self, names: Iterable[str]) -> str:
        return ", ".join(map(self.quote, names))

    def text(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    def literal(self, value: Value) -> str:
        if isinstance(value, str):
            return self.text(value.replace("\0", "\ufffd").encode(errors="replace").decode())
        if isinstance(value, datetime):
            return f"TIMESTAMP '{value.astimezone(timezone.utc).replace(tzinfo=None).isoformat(' ', 'microseconds')}'"
        return "NULL" if value is None else str(value)

    def literals(self, values: Iterable[Value]) -> str:
        """For `IN (...)`, which cannot be empty."""
        return ", ".join(map(self.literal, values)) or "NULL"

    def is_among(self, column: str, column_type: str, values: Sequence[str]) -> str:
        """A quoted literal takes the type of the column, so that '1' serves for a number and for text."""
        return f"{self.quote(column)} IN ({self.literals(values)})"

    def epoch(self, time: str, time_type: str) -> str:
        """Seconds since 1970. A time without a zone is read as UTC, and a date as its midnight."""
        return f"extract(epoch FROM {time})"
