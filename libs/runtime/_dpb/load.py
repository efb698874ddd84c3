"""Imports this package by its path, so that repos of different releases can share one process."""

import hashlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

FOLDER = Path(__file__).resolve().parent


def load(made_for: str | None = None) -> ModuleType:
    """Returns the package. `made_for` is the digest that a pipeline was generated with."""
    digest = _digest()
    if made_for not in (None, digest):
        raise ImportError(
            f"this pipeline was not made for the run-time in {FOLDER}; "
            "run `dpb generate` again, and deploy the whole output folder"
        )
    name = "_dpb_" + hashlib.sha256(repr((FOLDER, digest)).encode()).hexdigest()[:12]
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, FOLDER / "__init__.py")
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _digest() -> str:
    """Of the files themselves, so that half a deployment is noticed. A checkout may have changed their line ends."""
    try:
        _header, *files = (FOLDER / "RECORD").read_text(encoding="utf-8-sig").splitlines()
        text = "".join((FOLDER / file).read_text(encoding="utf-8-sig") for file in files)
    except FileNotFoundError:
        return "incomplete"
    return hashlib.sha256(text.encode()).hexdigest()[:16]
