"""Starts dbt on the run's connection."""

import json
import logging
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import RunError, UsageError, log
from ..logs import hide, passwords
from ..processes import child_process
from ..run import Run
from ..warehouses import adapter_for
from .events import Event, read_event

# The step writes the log file itself, since dbt's would quote rows in the errors of tests.
LOG_FLAGS = [
    "--log-format",
    "json",
    "--log-level",
    "debug",
    "--log-level-file",
    "none",
    "--no-quiet",
    "--no-use-colors",
]
MISSING_PACKAGES = "the project's dbt packages are not installed; run `dbt deps` when you deploy, and ship dbt_packages"


def environment_of(run: Run) -> dict[str, str]:
    """The profile's variables are read off an open connection, so that no URL is parsed a second time."""
    environment = run.build_environ()
    if run.pipeline.scripts:
        return environment
    adapter = adapter_for(run.product.warehouse)
    if run.product.role:
        adapter.require_dbt_can_take_role(run.build_connection, run.product.role)
    with run.build_connection() as connection:
        variables = adapter.dbt_variables(connection, run.product.role)
    return {**environment, "DPB_WAREHOUSE": run.product.warehouse, **variables}


@dataclass(frozen=True)
class DbtProcess:
    project: Path
    flags: Sequence[str]
    environment: Mapping[str, str]
    folder: Path
    """Takes dbt's artifacts. Products run side by side, and the deployed repo may be read-only."""

    def run(self, *arguments: str) -> list[str]:
        """Passes dbt's log on as it comes. Returns the errors of a dbt that failed."""
        try:
            for event in self._events(arguments):
                if event.level > logging.DEBUG:
                    log.log(event.level, "dbt: %s", hide(passwords(), event.message))
        except _Failed as failed:
            return failed.errors
        return []

    def relations(self, selectors: Sequence[str]) -> dict[str, str]:
        """The schema of each selected model, seed and snapshot. dbt does not connect for this."""
        arguments = ["list", "--select", *selectors, "--resource-type", "model", "seed", "snapshot"]
        arguments += ["--output", "json", "--output-keys", "name", "schema"]
        printed = [event.message for event in self._events(arguments) if event.name in ("PrintEvent", "ListCmdOut")]
        nodes = [json.loads(text) for text in printed if text.startswith(('{"name": ', '{"schema": '))]
        return {node["name"]: node["schema"] for node in nodes}

    def _events(self, arguments: Sequence[str]) -> Iterator[Event]:
        command = [_program(), *arguments, *self.flags, *LOG_FLAGS, "--write-json"]
        command += ["--target-path", str(self.folder), "--log-path", str(self.folder)]
        errors, secrets = [], passwords()
        with (
            (self.folder / "dbt.log").open("a", encoding="utf-8", buffering=1) as file,
            child_process(command, cwd=self.project, env=self.environment) as process,
        ):
            for event in filter(None, map(read_event, process.stdout or ())):
                file.write(f"{event.time} {logging.getLevelName(event.level):7} {hide(secrets, event.message)}\n")
                errors += [hide(secrets, event.message)] if event.level == logging.ERROR else []
                yield event
        if process.returncode != 0:
            if any("dbt deps" in error and "installed in" in error for error in errors):
                raise UsageError(MISSING_PACKAGES)
            raise _Failed(f"dbt {arguments[0]} failed with exit code {process.returncode}", *errors)


class _Failed(RunError):
    pass


def _program() -> str:
    program = shutil.which("dbt", path=os.path.dirname(sys.executable)) or shutil.which("dbt")
    if program is None:
        raise UsageError(f"dbt is not beside {sys.executable} or on PATH; install dbt-core and your adapter")
    return os.path.abspath(program)
