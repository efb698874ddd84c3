"""How old each port's data is, against its promise."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone

from .contract import Port, Product
from .results import Published


@dataclass(frozen=True)
class PortAge:
    port: Port
    minutes: float | None
    """Of its oldest table. None where a table was never published, or its freshness column has no value."""
    late: bool


def port_ages(product: Product, published: Sequence[Published], now: datetime) -> list[PortAge]:
    """A table is as old as the newest value of its freshness column, and without one as old as its last publish."""
    latest = {(each.port, each.table): each for each in published}
    ages = []
    for port in product.ports:
        times = []
        for table in port.tables:
            publish = latest.get((port.name, table.name))
            times.append(publish and (publish.newest if table.freshness_column else publish.at))
        known = [time if time.tzinfo else time.replace(tzinfo=timezone.utc) for time in times if time]
        minutes = (now - min(known)).total_seconds() / 60 if known and len(known) == len(times) else None
        promise = port.freshness_minutes if port.tables else None
        ages.append(PortAge(port, minutes, promise is not None and (minutes is None or minutes > promise)))
    return ages
