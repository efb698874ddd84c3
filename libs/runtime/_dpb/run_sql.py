"""Runs a script, which is a list of transactions, on any DB-API connection."""

import logging
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any, Protocol, cast

log = logging.getLogger("datapatchbay")


class SqlCursor(Protocol):
    description: Any

    def execute(self, statement: str) -> object: ...

    def fetchall(self) -> list[Any]: ...

    def close(self) -> None: ...


class SqlConnection(Protocol):
    def cursor(self) -> SqlCursor: ...

    def commit(self) -> None: ...

    def rollback(self) -> None: ...


def run_sql(connection: SqlConnection, script: list[dict[str, Any]]) -> None:
    """Runs each transaction of the script, logs what they find, and raises if any of it is an error."""
    found: list[tuple[str, str]] = []
    # Whatever set the connection up may have left a transaction open.
    connection.commit()
    with closing(connection.cursor()) as opened:
        # Some drivers' cursor is a second connection, which lacks the settings of the first.
        cursor = cast(SqlCursor, connection) if isinstance(opened, type(connection)) else opened
        for transaction in script:
            failed = False
            try:
                step_log = _run_transaction(connection, cursor, transaction["statements"])
            except Exception as failure:
                log.debug("The driver raised", exc_info=True)
                failed = True
                text = f"could not {transaction.get('purpose', 'run the SQL')}: {_sql_failure(failure)}"
                step_log = [(transaction.get("onFailure", "error"), text)]
            for kind, text in step_log:
                if (kind, text) not in found:
                    found.append((kind, text))
                    log.log(logging.WARNING if kind == "warning" else logging.ERROR, "%s", text)
            if failed and "onFailure" not in transaction:
                break
    errors = [text for kind, text in found if kind != "warning"]
    if errors:
        raise RuntimeError("\n".join(errors))


def _run_transaction(connection: SqlConnection, cursor: SqlCursor, statements: list[str]) -> list[tuple[str, str]]:
    driver_begins = not getattr(connection, "autocommit", True)
    try:
        if not driver_begins:
            cursor.execute("BEGIN")
        for statement in statements:
            # With no parameters, a driver leaves % and ? alone.
            cursor.execute(statement)
        rows = cursor.fetchall() if len(cursor.description or ()) == 2 else []
        step_log = [tuple(row.values() if isinstance(row, Mapping) else row) for row in rows]
        for kind, text in step_log:
            if kind == "execute":
                cursor.execute(text)
        if driver_begins:
            connection.commit()
        else:
            cursor.execute("COMMIT")
    except BaseException:
        # On a lost connection this fails too, and would hide the cause.
        with suppress(Exception):
            if driver_begins:
                connection.rollback()
            else:
                cursor.execute("ROLLBACK")
        raise
    return [(kind, text) for kind, text in step_log if kind != "execute"]


def _sql_failure(failure: Exception) -> str:
    """The database's own words, without the call stack that some append."""
    diagnostics = getattr(failure, "diag", None)
    parts = [getattr(diagnostics, f"message_{part}", None) for part in ("primary", "detail", "hint")]
    return "; ".join(part for part in parts if part) or str(failure).strip()
