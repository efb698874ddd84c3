"""The run-time of datapatchbay: what a generated pipeline, or a plugin's orchestrator, can use."""

import importlib
from typing import TYPE_CHECKING

from .alerts import Failure, notify
from .builds import Entrypoint, Function
from .connections import Connections, UrlConnections
from .contract import AcceptedValues, Column, NotNull, Port, PrimaryKey, Product, RowCount, Sql, Table, Unique
from .dbt import Dbt
from .errors import BrokenRules, RunError, UsageError
from .execution import run_step
from .interval import parse_interval
from .monitor import check_ports
from .orchestrators.local import main, monitor_main
from .pipeline import ApplyAccess, Audit, Build, Container, Pipeline, Publish, RestorePorts, RunSettings, Scripts
from .run import Run, RunOptions
from .turns import wait_for_turn
from .warehouses import adapter_for

if TYPE_CHECKING:
    from .orchestrators.airflow import airflow_dag, airflow_monitor
    from .orchestrators.dagster import dagster_definitions, dagster_monitor
else:

    def __getattr__(name: str) -> object:
        """Imports an orchestrator only for the pipeline that asks for it."""
        if name not in __all__:
            raise AttributeError(name)
        return getattr(importlib.import_module(f".orchestrators.{name.partition('_')[0]}", __name__), name)


__all__ = [
    "AcceptedValues",
    "ApplyAccess",
    "Audit",
    "BrokenRules",
    "Build",
    "Column",
    "Connections",
    "Container",
    "Dbt",
    "Entrypoint",
    "Failure",
    "Function",
    "NotNull",
    "Pipeline",
    "Port",
    "PrimaryKey",
    "Product",
    "Publish",
    "RestorePorts",
    "RowCount",
    "Run",
    "RunError",
    "RunOptions",
    "RunSettings",
    "Scripts",
    "Sql",
    "Table",
    "Unique",
    "UrlConnections",
    "UsageError",
    "adapter_for",
    "airflow_dag",
    "airflow_monitor",
    "check_ports",
    "dagster_definitions",
    "dagster_monitor",
    "main",
    "monitor_main",
    "notify",
    "parse_interval",
    "run_step",
    "wait_for_turn",
]
