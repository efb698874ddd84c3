"""Compares a view with what it is to show, and writes it."""

import itertools
import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ..adapter import ColumnType, Name, Operation, Relation, View, ViewRecord
from ..adapter.operation import Kind
from ..contract import Column, Port, Table
from ..errors import log
from .observed import Observed, fingerprint


def new_shape() -> str:
    return uuid.uuid4().hex[:12]


def wanted_view(
    observed: Observed,
    name: Name,
    source: Name,
    types: Mapping[str, ColumnType],
    shown: Collection[str],
    pii: Collection[str],
) -> View:
    """`types` has every column of the view, and `shown` those that its source has."""
    capabilities = observed.warehouse.capabilities
    old, existing, port = observed.view_record(name), observed.relations.get(name), observed.product.port(name.schema)
    if existing and capabilities.tracks_dependents and not lost_columns(existing, types):
        types = {**existing.columns, **types}
    is_same_shape = existing is not None and (source.schema, {*shown}, dict(types)) == (
        old.source,
        {*old.columns},
        dict(existing.columns),
    )
    keeps_masks = is_same_shape and capabilities.masks_follow_state
    record = ViewRecord(
        source=source.schema,
        columns=tuple(column for column in types if column in shown),
        pii=tuple(column for column in types if column in pii),
        pii_readers=tuple(sorted({*port.pii_readers})) if port and capabilities.roles else (),
        unmasked=tuple(c for c in types if keeps_masks and c in (*old.pii, *old.unmasked) and c not in pii),
        follows_state=old.follows_state,
        shape=old.shape if is_same_shape else new_shape(),
        earlier_copy=old.earlier_copy if is_same_shape else None,
        earlier_shape=old.earlier_shape if is_same_shape else None,
        fingerprint=old.fingerprint,
    )
    return View(observed.product.folder, name, source, types, record)


def contract_view(
    observed: Observed, port: Port, table: Table, built: Relation, source: Name, pii: Collection[str]
) -> View:
    """A column has the type that it was built with. One that was not built is NULL."""
    name = Name(port.name, table.name)
    known = {**(observed.relations[name].columns if name in observed.relations else {}), **built.columns}
    unknown = {column.name: column.type for column in table.columns if column.name not in known}
    known.update(zip(unknown, observed.warehouse.catalog.resolve_types([*unknown.values()]), strict=True))
    types = {column.name: known[column.name] for column in table.columns}
    return wanted_view(observed, name, source, types, types.keys() & built.columns.keys(), pii)


def lost_columns(view: Relation, types: Mapping[str, ColumnType]) -> list[str]:
    return [column for column, old_type in view.columns.items() if types.get(column) != old_type]


def is_as_written(observed: Observed, name: Name) -> bool:
    view, source = observed.relations.get(name), observed.source_of(name)
    return bool(view and source and observed.view_record(name).fingerprint == fingerprint(view, source))


def needs_writing(observed: Observed, view: View) -> bool:
    """Replacing a view waits for every query on it, so it is done only where saving its record is not enough."""
    old, new = observed.view_record(view.name), view.record
    if old.shape != new.shape or not is_as_written(observed, view.name):
        return True
    if list(observed.relations[view.name].columns) != list(view.columns):
        return True
    if old.follows_state:
        return not {*new.pii} <= {*old.pii, *old.unmasked}
    return {*old.pii} != {*new.pii} or (bool(new.pii) and {*old.pii_readers} != {*new.pii_readers})


def view_operation(observed: Observed, view: View, kind: Kind, text: str, rewrite: bool = False) -> Operation:
    if not (rewrite or needs_writing(observed, view)):
        return Operation(kind, str(view.name), text, lambda: observed.save(view.name, view.record))
    existing = observed.relations.get(view.name)
    return Operation(kind, str(view.name), text, lambda: _write(observed, view), [existing] if existing else [])


def _write(observed: Observed, view: View) -> None:
    warehouse, records = observed.warehouse, observed.store.name("objects")
    existing, former = observed.relations.get(view.name), None
    # Such a view cannot lose a column or change its type in place.
    if existing and warehouse.capabilities.tracks_dependents and lost_columns(existing, view.columns):
        if dependents := warehouse.catalog.dependents(view.name):
            former = _set_aside(observed, existing, dependents, view.columns)
        else:
            warehouse.catalog.drop(existing)
    if not warehouse.capabilities.transactions:
        # After a kill, the view is then known as ours, and as not yet written.
        observed.save(view.name, replace(view.record, fingerprint=None))
    warehouse.views.write(view, records)
    if former:
        warehouse.views.forward(former, view, records)
    written = fingerprint(observed.refresh(view.name), observed.refresh(view.source))
    follows_state = warehouse.capabilities.masks_follow_state
    observed.save(view.name, replace(view.record, fingerprint=written, follows_state=follows_state))


def _set_aside(
    observed: Observed, view: Relation, dependents: Sequence[str], types: Mapping[str, ColumnType]
) -> Relation:
    client, longest = observed.warehouse.client, observed.warehouse.capabilities.max_name_bytes
    names = (Name(view.name.schema, f"{view.name.name[: longest - 15]}__former_{n}") for n in itertools.count(1))
    name = next(name for name in names if name not in observed.relations)
    client.run(f"ALTER VIEW {client.quote(*view.name)} RENAME TO {client.quote(name.name)}")
    observed.save(name, ViewRecord(former_of=view.name.name))
    observed.warehouse.views.describe(name, None, f"An earlier version of {view.name}, for the views that use it.")
    changes = [
        f"{column} is cast from {types[column]}" if column in types else f"reading {column} is an error"
        for column in lost_columns(view, types)
    ]
    log.warning(
        "%s has changed under %s, where %s until that is created anew",
        *(view.name, ", ".join(dependents), " and ".join(changes)),
    )
    return observed.refresh(name)


def describe_view(observed: Observed, name: Name, table: Table) -> None:
    """Puts the contract's descriptions where BI tools show them."""
    views, view = observed.warehouse.views, observed.relations[name]
    if (view.comment or None) != _description(table):
        views.describe(name, None, _description(table))
    for column in table.columns:
        if column.name in view.columns and view.column_comments.get(column.name) != _description(column):
            views.describe(name, column.name, _description(column))


def _description(part: Table | Column) -> str | None:
    notes = [
        part.description,
        part.deprecated and f"Deprecated: {part.deprecated}",
        part.replaced_by and f"Replaced by {part.replaced_by}.",
    ]
    return "\n\n".join(filter(None, notes)) or None
