"""The adapter for a plugin's warehouse, which gives each step as a script and keeps no state."""

from contextlib import suppress
from typing import Any

from .errors import BrokenRules, RunError, UsageError
from .pipeline import Audit, Scripts, Step
from .run_sql import run_sql
from .warehouses import adapter_for, adapter_names


def run_script(scripts: Scripts, step: Step, connection: Any) -> None:  # noqa: ANN401
    try:
        run_sql(connection, scripts.by_step[step.id])
    except RuntimeError as error:
        lines = str(error).splitlines()
        is_broken = isinstance(step, Audit) and not lines[0].startswith("could not ")
        raise (BrokenRules if is_broken else RunError)(*lines) from None


def connect_by_url(url: str) -> Any:  # noqa: ANN401
    """For a plugin without `connect`, whose warehouse takes the driver of a built-in one."""
    adapters = [adapter_for(name) for name in adapter_names()]
    for adapter in adapters:
        with suppress(UsageError):
            return adapter.connect(url)
    raise UsageError(f"the connection's URL is neither {' nor '.join(adapter.url_form for adapter in adapters)}")
