"""Runs one step, under any orchestrator."""

import hashlib
import logging
import os
import re
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from .run_sql import run_sql

log = logging.getLogger("datapatchbay")

Script = list[dict[str, object]]


def try_lock(file: sqlite3.Connection) -> bool:
    try:
        file.execute("begin exclusive")
    except sqlite3.OperationalError as error:
        if "locked" not in str(error):
            raise
        return False
    return True


@contextmanager
def machine_lock(key: str, holder: str) -> Iterator[None]:
    """SQLite has the one file lock of the standard library that works on every system, and ends with its process."""
    user = os.getuid() if hasattr(os, "getuid") else None
    digest = hashlib.sha256(repr((user, key)).encode()).hexdigest()[:16]
    with closing(sqlite3.connect(Path(tempfile.gettempdir()) / f"datapatchbay-{digest}.lock", timeout=0.5)) as file:
        if not try_lock(file):
            log.info("Waiting for %s to end", holder)
            while not try_lock(file):
                pass
        yield


class Product(NamedTuple):
    folder: str
    repo_root: Path
    connection: str
    single_process: bool
    env: dict[str, str]

    def url_variable(self) -> str:
        return "DPB_CONNECTION_" + re.sub("[^A-Z0-9]", "_", self.connection.upper())

    def turn(self) -> AbstractContextManager[None]:
        """Where one process at a time may be connected, the steps of all products take turns."""
        database = os.environ.get(self.url_variable(), self.connection)
        return machine_lock(database, "another step") if self.single_process else nullcontext()

    def run_script(self, connect: Callable[[], AbstractContextManager[object]], script: Script) -> None:
        with self.turn(), connect() as connection:
            run_sql(connection, script)

    def build(self, function: Callable[..., None], arguments: dict[str, object], full_refresh: bool) -> None:
        with self.turn():
            function(repo_root=self.repo_root, env=dict(self.env), full_refresh=full_refresh, **arguments)
