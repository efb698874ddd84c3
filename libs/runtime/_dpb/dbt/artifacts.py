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
PARSED = (".sql", ".py", ".yml", ".yaml", ".csv", ".md")
NOT_PARSED = ("node_modules", "target", "logs", "__pycache__")


@dataclass(frozen=True)
class Attempt:
    folder: Path
    retries: Path | None
    """The folder of the attempt that this one retries, if that left its results here."""


@contextmanager
def new_attempt(run: Run, project: Path) -> Iterator[Attempt]:
    home = _artifacts_dir() / f"{run.product.private_schema}-{_digest(FOLDER)}"
    earlier = sorted(home.glob("[0-9]*"))
    for old in earlier[: 1 - KEPT_ATTEMPTS]:
        shutil.rmtree(old, ignore_errors=True)
    folder = home / f"{datetime.now(timezone.utc):%Y%m%dT%H%M%S.%f}-{_digest(run.id)}"
    folder.mkdir(parents=True)
    last = next((each for each in reversed(earlier) if each.name.endswith(_digest(run.id))), None)
    # dbt gets some changes wrong when it updates a parse, such as a disabled model, so only a current one is reused.
    key = _digest([run.env, sorted(_file_states(project, home.parent))])
    with _saved_parse(home / f"parse-{key}.msgpack", folder / PARSE):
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


def _file_states(project: Path, artifacts: Path) -> Iterator[tuple[str, int, int]]:
    for folder, subfolders, files in os.walk(project):
        if "pyvenv.cfg" in files or Path(folder) == artifacts:
            subfolders.clear()
        subfolders[:] = [name for name in subfolders if not name.startswith(".") and name not in NOT_PARSED]
        for path in (os.path.join(folder, name) for name in files if name.endswith(PARSED)):
            with suppress(OSError):
                state = os.stat(path)
                yield path, state.st_size, state.st_mtime_ns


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
