"""Finds out whether a pooler shares a session between its clients."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any
from uuid import uuid4

from ...errors import UsageError, log
from .client import PostgresClient

Connect = Callable[[], AbstractContextManager[Any]]

MARK = "SELECT current_setting('dpb.session', true)"
FIX = "set build_connection to a login of that role, or connect directly or in session mode"


def require_own_session(connect: Connect, role: str) -> None:
    """dbt takes its role for the whole session. In a shared one, dbt would lose the role and others would get it."""
    with connect() as connection:
        client = PostgresClient(connection)
        with client.transaction():
            [(user, process)] = client.run("SELECT current_user::text, pg_backend_pid()")
        if user == role or process == connection.info.backend_pid:
            return
        with connect() as other:
            is_shared = _is_shared(client, PostgresClient(other))
    cause = f"dbt takes the role {role} for its whole session, and this connection goes through a pooler"
    if is_shared:
        raise UsageError(f"{cause} in transaction mode, which would pass the role on to other clients; {FIX}")
    # A busy pool can hide it.
    log.warning("%s. If that is in transaction mode, the role passes to other clients; %s", cause, FIX)


def _is_shared(client: PostgresClient, other: PostgresClient) -> bool:
    """Tries it with a harmless setting, which the other client must not get and this one must not lose."""
    mark = uuid4().hex
    with client.transaction():
        client.run(f"SET dpb.session = '{mark}'")
    with other.transaction():
        if other.run(MARK) == [(mark,)]:
            return True
        with client.transaction():
            return client.run(MARK) != [(mark,)]
