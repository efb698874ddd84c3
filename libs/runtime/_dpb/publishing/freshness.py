"""How many rows a published table has, and how new they are."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from ..adapter import Version
from ..contract import Product, Table
from ..errors import ConnectionLost, WarehouseError
from ..results import Published
from .changing import StepLog
from .copies import built_output
from .observed import Observed

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def measure(observed: Observed, table: Table, version: Version | None) -> tuple[int, datetime | None]:
    warehouse, client, built = observed.warehouse, observed.warehouse.client, built_output(observed, table)
    source = warehouse.copies.rows_of(built, version) if version else client.quote(*built.name)
    column = table.freshness_column if table.freshness_column in built.columns else None
    if version and not column:
        return version.rows, None
    newest = client.epoch(f"max({client.quote(column)})", built.columns[column].name) if column else "NULL"
    query = f"SELECT {version.rows if version else 'count(*)'} AS row_count, {newest} AS newest FROM {source}"
    try:
        # A view runs the product's SQL, so it gets the product's rights.
        with client.attempt(), warehouse.roles.acting_as(None if version else observed.product.role):
            [(rows, seconds)] = client.run(query)
    except ConnectionLost:
        raise
    except WarehouseError as error:
        if version is None:
            raise WarehouseError(f"{built.name} cannot be read: {error.category}", error.category) from None
        return version.rows, None
    # Some warehouses have times that Python lacks, such as infinity.
    with suppress(OverflowError, ValueError):
        return rows, None if seconds is None else EPOCH + timedelta(seconds=float(seconds))
    return rows, None


def warn_of_old_data(product: Product, published: Sequence[Published], step_log: StepLog) -> None:
    for (port, table), each in zip(product.outputs, published, strict=True):
        if port.freshness_minutes is None or table.freshness_column is None:
            continue
        minutes = (each.at - each.newest).total_seconds() / 60 if each.newest else None
        if minutes is None or minutes > port.freshness_minutes:
            found = "it has none" if minutes is None else f"its newest is {minutes / 60:.1f} hours old"
            label = f"{port.name}.{table.name}.{table.freshness_column}"
            step_log.warn(f"{label} promises data no older than {port.freshness}, but {found}")
