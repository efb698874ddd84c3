"""Calls a table's build function. A container gets this text on its command line, so it stays short."""

import asyncio
import importlib.util
import inspect
import os
import sys
from pathlib import Path
from types import ModuleType


def call_entrypoint(folder: Path, entrypoint: str, params: dict[str, object], *arguments: object) -> None:
    path, _, function = entrypoint.rpartition(":")
    file = Path(path)
    # The standard library stays first, or a table's calendar.py would break other packages.
    sys.path[:0] = [os.path.dirname(os.__file__), str(folder / file.parent), str(folder)]
    # A package around the product's files lets relative imports work too.
    sys.modules["dpb_product"] = ModuleType("dpb_product")
    sys.modules["dpb_product"].__path__ = [str(folder)]
    name = ".".join(["dpb_product", *file.parent.parts, file.stem])
    spec = importlib.util.spec_from_file_location(name, folder / file)
    assert spec and spec.loader
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    result = getattr(module, function)(*arguments, **params)
    if inspect.iscoroutine(result):
        asyncio.run(result)
    elif inspect.isgenerator(result) or inspect.isasyncgen(result):
        raise TypeError(f"{entrypoint} is a generator, so calling it builds nothing; remove its yield")
