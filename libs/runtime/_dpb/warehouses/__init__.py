"""One package for each warehouse in use. Each exports `ADAPTER`, a subclass of `Warehouse`."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from ..adapter import Warehouse
from ..errors import UsageError


def adapter_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]


@cache
def adapter_for(name: str) -> type[Warehouse]:
    """Imports no driver. A plugin's adapter is named `module:function`."""
    if ":" in name:
        return _of_plugin(name)
    if name not in adapter_names():
        raise UsageError(f"the run-time has no adapter for the warehouse {name}; run `dpb generate` again")
    adapter: type[Warehouse] = importlib.import_module(f".{name}", __name__).ADAPTER
    return adapter


def _of_plugin(name: str) -> type[Warehouse]:
    """The function is handed the adapter interface, which it cannot import: each repo loads its own run-time."""
    try:
        make = pkgutil.resolve_name(name)
    except (ImportError, AttributeError) as error:
        raise UsageError(f"could not load the adapter {name} ({error}); install it where the pipeline runs") from None
    adapter: type[Warehouse] = make(importlib.import_module("..adapter", __name__))
    return adapter


def warehouse_on(name: str, connection: Any) -> Warehouse:  # noqa: ANN401
    """A connection of an unknown class is accepted, since a pool may wrap the driver's own."""
    adapter = adapter_for(name)
    driver = type(connection).__module__.partition(".")[0]
    if driver not in adapter.drivers:
        for other in map(adapter_for, adapter_names()):
            if driver in other.drivers:
                raise UsageError(
                    f"this pipeline was generated for {name}, but its connection is to {other.name}; "
                    "give it another connection, or generate it for that warehouse"
                )
    return adapter(connection)
