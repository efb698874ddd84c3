"""Drops what belongs to the product and has left its files. It never cascades."""

from dataclasses import replace
from functools import partial

from ..adapter import Name, Operation, Relation, ViewRecord
from ..errors import ConnectionLost, WarehouseError
from ..state.records import SchemaRecord
from ..state.store import Store
from .changing import StepLog, changing, purpose
from .grants import access_of
from .observed import Observed

PATIENCE_SECONDS = 1
"""A later publish tries again."""


def withdrawals(observed: Observed) -> list[Operation]:
    """A view that has left the contract loses its readers with the publish, even if it cannot be dropped."""
    outputs = {table.name for _, table in observed.product.outputs}
    operations = []
    for view, record in observed.views():
        if record.former_of or observed.is_declared(view.name):
            continue
        text = f"remove {view.name}, which is no longer declared"
        if record.source and view.name.name in outputs:
            operations.append(Operation("view", str(view.name), text, partial(_move_away, observed, view), [view]))
        else:
            withdraw = partial(observed.save, view.name, replace(record, withdrawn=True))
            operations.append(Operation("view", str(view.name), text, withdraw))
    return operations


def _move_away(observed: Observed, view: Relation) -> None:
    """The table is in another port. Its old view must not show new rows, nor hold up a change of columns."""
    if observed.warehouse.catalog.dependents(view.name):
        observed.warehouse.views.detach(view, observed.store.name("objects"))
        observed.save(view.name, ViewRecord(withdrawn=True))
    else:
        observed.warehouse.catalog.drop(view)
        observed.forget(view.name)


def remove_leftovers(store: Store, step_log: StepLog) -> None:
    """Each has a transaction of its own, so that a reader of one never waits while another is dropped."""
    with purpose("remove what is no longer declared"):
        stays: dict[Name, str] = {}
        while True:
            with changing(store) as observed:
                leftovers = [each for each in _leftovers(observed) if each.name not in stays]
                used = {each.name: observed.warehouse.catalog.dependents(each.name) for each in leftovers}
                unused = next((each for each in leftovers if not used[each.name]), None)
                if unused is None:
                    stays.update((name, f"it is used by {', '.join(by)}") for name, by in used.items())
                    _tidy(observed)
                    break
                if obstacle := _drop(observed, unused):
                    stays[unused.name] = obstacle
    for name, obstacle in stays.items():
        if observed.view_record(name).withdrawn:
            step_log.warn(f"{name} is no longer declared, but stays without grants: {obstacle}")
        elif not observed.view_record(name).former_of:
            step_log.warn(f"{name} is no longer needed, but stays: {obstacle}")


def _leftovers(observed: Observed) -> list[Relation]:
    views = [view for view, record in observed.views() if record.withdrawn or record.former_of]
    return views + unread_copies(observed)


def unread_copies(observed: Observed) -> list[Relation]:
    read = {
        Name(record.source or "", name or "")
        for view, record in observed.views()
        for name in (view.name.name, record.earlier_copy)
    }
    return [copy for copy in observed.copies() if copy.name not in read]


def _drop(observed: Observed, relation: Relation) -> str | None:
    try:
        with observed.warehouse.client.attempt():
            observed.warehouse.views.lock([relation], PATIENCE_SECONDS)
            observed.warehouse.catalog.drop(relation)
    except ConnectionLost:
        raise
    except WarehouseError as error:
        return str(error)
    observed.forget(relation.name)
    return None


def _tidy(observed: Observed) -> None:
    """A schema that holds private tables, or things that others made, is only let go of."""
    warehouse = observed.warehouse
    for name in [name for name in observed.records if name.name and not observed.is_ours(name)]:
        if not observed.is_declared(name):
            observed.forget(name)
    undeclared = [name for name in observed.records if not name.name and name.schema not in observed.declared]
    if not undeclared:
        return
    open_to_others = {operation.target for operation in warehouse.roles.revocations(access_of(observed))}
    for name in undeclared:
        record = observed.records[name]
        if name.schema in open_to_others or any(each.name and each.schema == name.schema for each in observed.records):
            continue
        is_made_by_us = isinstance(record, SchemaRecord) and record.holds != "private" and not record.adopted
        if is_made_by_us and name.schema in observed.schemas and warehouse.catalog.is_empty(name.schema):
            warehouse.client.run(f"DROP SCHEMA {warehouse.client.quote(name.schema)}")
        observed.forget(name)
