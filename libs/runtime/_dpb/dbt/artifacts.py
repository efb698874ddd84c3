"""Keeps what dbt writes, for the last few attempts at a product's step."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from ..errors import UsageError
from ..load import FOLDER
from ..run import Run

KEPT_ATTEMPTS = 10
RESULTS = "run_results.json"
PARSE = "partial_parse.msgpack"


@dataclass(frozen=True)
class Attempt:
    folder: Path
    retries: Path | None
    """The folder of the attempt that this one retries, if that left its results here."""


@contextmanager
def new_attempt(run: Run) -> Iterator[Attempt]:
    home = _artifacts_dir() / f"{run.product.private_schema}-{_digest(FOLDER)}"
    earlier = sorted(home.glob("[0-9]*"))
    for old in earlier[: 1 - KEPT_ATTEMPTS]:
        shutil.rmtree(old, ignore_errors=True)
    folder = home / f"{datetime.now(timezone.utc):%Y%m%dT%H%M%S.%f}-{_digest(run.id)}"
    folder.mkdir(parents=True)
    last = next((each for each in reversed(earlier) if each.name.endswith(_digest(run.id))), None)
    # dbt does not notice every change of the variables that decide a node's schema.
    with _saved_parse(home / f"parse-{_digest(run.env)}.msgpack", folder / PARSE):
        yield Attempt(folder, last if run.is_retry and last and (last / RESULTS).exists() else None)


@contextmanager
def _saved_parse(saved: Path, working: Path) -> Iterator[None]:
    """Each dbt works on a copy, so that none reads what another is writing."""
    with suppress(FileNotFoundError):
        shutil.copyfile(saved, working)
    yield
    if working.exists():
        for outdated in saved.parent.glob("parse-*"):
            outdated.unlink(missing_ok=True)
        working.replace(saved)


def _artifacts_dir() -> Path:
    if chosen := os.environ.get("DPB_ARTIFACTS_DIR"):
        return Path(chosen).resolve()
    user = os.getuid() if hasattr(os, "getuid") else 0
    folder = Path(tempfile.gettempdir(), f"datapatchbay-dbt-{user}")
    folder.mkdir(mode=0o700, exist_ok=True)
    # Whoever can write a saved parse decides what SQL dbt runs.
    if folder.lstat().st_uid != user:
        raise UsageError(f"{folder} belongs to another user; set DPB_ARTIFACTS_DIR to a folder for dbt's artifacts")
    return folder


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:10]
