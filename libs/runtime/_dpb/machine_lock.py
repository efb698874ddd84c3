"""A lock between the processes of one user on one machine."""

import hashlib
import os
import platform
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from .errors import log


@contextmanager
def machine_lock(key: str, holder: str) -> Iterator[str]:
    """Yields a name that only the holders of this very lock get.

    SQLite has the one file lock of the standard library that works on every system, and ends with its process.
    """
    user = os.getuid() if hasattr(os, "getuid") else None
    digest = hashlib.sha256(repr((user, key)).encode()).hexdigest()[:16]
    # Processes with different values of TMPDIR must meet.
    path = Path("/tmp" if os.access("/tmp", os.W_OK) else tempfile.gettempdir(), f"datapatchbay-{digest}.lock")
    with closing(sqlite3.connect(path, timeout=0.5)) as file:
        if not _try_lock(file):
            log.info("Waiting for %s to end", holder)
            while not _try_lock(file):
                pass
        state = path.stat()
        yield hashlib.sha256(repr((platform.node(), state.st_ino, state.st_mtime_ns)).encode()).hexdigest()[:8]


def _try_lock(file: sqlite3.Connection) -> bool:
    try:
        file.execute("begin exclusive")
    except sqlite3.OperationalError as error:
        if "locked" not in str(error):
            raise
        return False
    return True
