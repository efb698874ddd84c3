"""Calls a build function in the orchestrator's process, and leaves that process as it was."""

import copy
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .loader import call_entrypoint


def forget_modules(names: set[str], folder: Path) -> None:
    """Drops the product's own modules, because the next product may use the same file names."""
    own = []
    for name in names:
        attributes = getattr(sys.modules[name], "__dict__", {})
        places = [attributes.get("__file__") or "", *(attributes.get("__path__") or [])]
        if any(Path(place).is_relative_to(folder) and "site-packages" not in place for place in places):
            own.append(name)
    for name in own:
        del sys.modules[name]


@contextmanager
def isolated(folder: Path) -> Iterator[None]:
    """Undoes what the code in that folder does to the process."""
    environ, path, modules, directory = dict(os.environ), list(sys.path), set(sys.modules), os.getcwd()
    try:
        yield
    finally:
        forget_modules(set(sys.modules) - modules, folder)
        os.chdir(directory)
        sys.path[:] = path
        os.environ.clear()
        os.environ.update(environ)
        # Closes connections that were left open, which could lock the next step out.
        gc.collect()


def run_entrypoint(
    *, repo_root: Path, env: dict[str, str], full_refresh: bool, folder: str, entrypoint: str, params: dict[str, object]
) -> None:
    with isolated(repo_root / folder):
        os.environ.update(env)
        try:
            call_entrypoint(repo_root / folder, entrypoint, copy.deepcopy(params))
        except SystemExit as stop:
            if stop.code:
                raise RuntimeError(f"{entrypoint} exited with {stop.code}") from stop
