"""Tells a product's owners, once, when one of its ports becomes late."""

from collections.abc import Callable
from datetime import datetime, timezone

from .alerts import notify
from .connections import Connections
from .deployment import WithoutRuntime, folders, load_pipeline
from .errors import RunError, log
from .lateness import PortAge, port_ages
from .pipeline import Pipeline


def check_ports(connections_of: Callable[[Pipeline], Connections]) -> None:
    """A late port is no failure of the monitor. A product that cannot be checked is one, once the others have been."""
    errors = []
    for folder in folders():
        try:
            pipeline = load_pipeline(folder)
            if any(port.freshness for port in pipeline.product.ports):
                _check(pipeline, connections_of(pipeline))
        except WithoutRuntime as reason:
            log.warning("Left out: %s", reason)
        except RunError as error:
            errors.append(f"could not check {folder}: {error}")
    if errors:
        raise RunError(*errors)


def _check(pipeline: Pipeline, connections: Connections) -> None:
    with connections.session() as session:
        ages = port_ages(pipeline.product, session.runs.published(), datetime.now(timezone.utc))
        changed = [age for age in ages if session.runs.note_late(age.port.name, age.late)]
    for age in ages:
        if age.late:
            log.warning("%s", _describe(age))
    untold = [age for age in changed if age.late and not notify(pipeline, "monitor", [_describe(age)])]
    if untold:
        with connections.session() as session:
            for age in untold:
                session.runs.note_late(age.port.name, False)
        raise RunError("on_failure failed, and will be called again by the next check")


def _describe(age: PortAge) -> str:
    found = "it has none" if age.minutes is None else f"its data is {age.minutes / 60:.1f} hours old"
    return f"{age.port.name} promises data no older than {age.port.freshness}, but {found}"
