"""How a run reaches its warehouse."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from .errors import UsageError
from .machine_lock import machine_lock
from .pipeline import Pipeline
from .scripts import connect_by_url
from .session import Session
from .warehouses import adapter_for


def url_variable(connection: str) -> str:
    return "DPB_CONNECTION_" + re.sub("[^A-Z0-9]", "_", connection.upper())


def is_single_process(pipeline: Pipeline) -> bool:
    if pipeline.scripts:
        return pipeline.scripts.single_process
    return adapter_for(pipeline.product.warehouse).capabilities.single_process


def own_login(pipeline: Pipeline) -> str | None:
    """The name of the product's own connection. A sandbox, and a warehouse without roles, have no use for one."""
    has_roles = pipeline.scripts or adapter_for(pipeline.product.warehouse).capabilities.roles
    return pipeline.build_connection if has_roles and not pipeline.product.sandbox else None


class Connections(ABC):
    """An orchestrator's way to open the connections that a pipeline names."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        # A build changes the environment.
        self.environ = dict(os.environ)
        self._has_warehouse = False

    @abstractmethod
    def open(self, name: str) -> AbstractContextManager[Any]:
        """Yields a DB-API connection, and closes it."""

    def location(self) -> str:
        """Tells this warehouse from others. A file has the same location however its path is spelled."""
        address = self.address()
        file = Path(address)
        return str(file.resolve()) if address and file.parent.is_dir() else address

    def address(self) -> str:
        """The URL without its scheme."""
        return self.environ.get(url_variable(self.pipeline.connection), "").partition(":")[2]

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Where one process at a time may be connected, the steps of all products take turns."""
        with ExitStack() as stack:
            if is_single_process(self.pipeline) and not self._has_warehouse:
                stack.enter_context(machine_lock(self.location(), "another step"))
                self._has_warehouse = True
                stack.callback(setattr, self, "_has_warehouse", False)
            yield

    @contextmanager
    def connect(self, name: str) -> Iterator[Any]:
        with self.exclusive(), self.open(name) as connection:
            yield connection

    @contextmanager
    def session(self, run_id: str | None = None) -> Iterator[Session]:
        """The warehouse, with the platform's login."""
        with self.connect(self.pipeline.connection) as connection:
            yield Session(self.pipeline.product, connection, run_id)


class UrlConnections(Connections):
    """Takes each connection from its `DPB_CONNECTION_<NAME>`."""

    def url(self, name: str) -> str:
        if url := self.environ.get(url_variable(name)):
            return url
        form = "its URL" if self.pipeline.scripts else adapter_for(self.pipeline.product.warehouse).url_form
        raise UsageError(f"set {url_variable(name)} to {form}")

    def require_urls(self) -> None:
        for name in filter(None, [self.pipeline.connection, own_login(self.pipeline)]):
            self.url(name)

    def open(self, name: str) -> AbstractContextManager[Any]:
        if scripts := self.pipeline.scripts:
            return closing((scripts.connect or connect_by_url)(self.url(name)))
        return closing(adapter_for(self.pipeline.product.warehouse).connect(self.url(name)))


def open_warehouse(pipeline: Pipeline) -> AbstractContextManager[Session]:
    return UrlConnections(pipeline).session()
