"""One run of a pipeline, as its steps see it."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from .connections import Connections, own_login, url_variable
from .contract import Product
from .interval import Interval
from .pipeline import Pipeline


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    full_refresh: bool = False
    interval: Interval | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    select: Sequence[str] = ()
    ports: Mapping[str, str] = field(default_factory=dict)
    """The input ports that are read from another schema than their own."""


@dataclass(frozen=True)
class Run:
    pipeline: Pipeline
    id: str
    """The same in every step of the run, and in no other run of the product."""
    connections: Connections
    options: RunOptions = field(default_factory=RunOptions)
    is_retry: bool = False
    """Whether the orchestrator is trying the step again by itself."""
    only: Sequence[str] | None = None
    """The steps of a run that leaves some out."""
    is_queued: bool = True
    """Whether a step may have to wait for a worker."""
    compiled: dict[str, str] = field(default_factory=dict)
    """Where a build puts the SQL of the rules that are templates, for the audit that follows."""

    @property
    def product(self) -> Product:
        return self.pipeline.product

    @property
    def build_connection_name(self) -> str:
        return own_login(self.pipeline) or self.pipeline.connection

    @property
    def env(self) -> dict[str, str]:
        """The `DPB_*` variables of every build."""
        product, options = self.product, self.options
        return {
            "DPB_PRODUCT": product.folder,
            "DPB_SCHEMA": product.private_schema,
            "DPB_ROLE": product.role or "none",
            "DPB_CONNECTION": self.build_connection_name,
            "DPB_PORTS": json.dumps({**{port: port for port in self.pipeline.reads}, **options.ports}),
            "DPB_VARS": json.dumps(dict(options.variables)),
            **({"DPB_SANDBOX": product.sandbox} if product.sandbox else {}),
            **(options.interval.env if options.interval else {}),
        }

    def build_environ(self) -> dict[str, str]:
        """The whole environment of a build. Code that asks for the platform's URL gets that of the product's login."""
        environ = {name: value for name, value in os.environ.items() if name not in _SET_BY_SOME_RUNS}
        if self.build_connection_name != self.pipeline.connection:
            platform = url_variable(self.pipeline.connection)
            environ.pop(platform, None)
            if own := environ.get(url_variable(self.build_connection_name)):
                environ[platform] = own
        return {**environ, **self.env}

    def build_connection(self) -> AbstractContextManager[Any]:
        return self.connections.connect(self.build_connection_name)


# Left over in a developer's shell, one would send a production build to a sandbox, or narrow it to some days.
_SET_BY_SOME_RUNS = ("DPB_SANDBOX", "DPB_INTERVAL_START", "DPB_INTERVAL_END")
