"""Compares the masks of what is already published with the contract."""

from dataclasses import replace

from ..adapter import Name, Operation, Relation, View
from .observed import Observed
from .views import is_as_written, needs_writing, view_operation, wanted_view


def pii_of(observed: Observed, view: Name) -> set[str]:
    """A column stays masked until a publish has replaced its values, whatever the files say now."""
    table, relation = observed.product.tables.get(view.name), observed.relations.get(view)
    pii = {*observed.view_record(view).pii, *(table.pii if table else ())}
    return pii & {*relation.columns} if relation else pii


def is_masked(observed: Observed, view: Name) -> bool:
    """Whether the view shows PII to nobody but the port's PII readers."""
    record, port, pii = observed.view_record(view), observed.product.port(view.schema), pii_of(observed, view)
    return not pii or (
        observed.is_ours(view)
        and pii <= {*record.pii}
        and {*record.pii_readers} <= {*(port.pii_readers if port else ())}
        and is_as_written(observed, view)
    )


def masked_view(observed: Observed, view: Relation, source: Relation, reads: Name | None = None) -> View:
    """The view as it is, with today's masks. With `reads`, it reads that copy of its source."""
    record = observed.view_record(view.name)
    shown = [column for column in record.columns if column in source.columns and column in view.columns]
    types = {column: source.columns[column] if column in shown else old for column, old in view.columns.items()}
    if not observed.warehouse.capabilities.transactions and not is_as_written(observed, view.name):
        # A publish was cut short. A column that it has removed is to be missing, not NULL.
        types = {column: types[column] for column in shown} or types
    wanted = wanted_view(observed, view.name, reads or source.name, types, shown, pii_of(observed, view.name))
    return replace(wanted, record=replace(wanted.record, withdrawn=record.withdrawn))


def mask_operation(observed: Observed, name: Name, upgrade: bool = False) -> Operation | None:
    """With `upgrade`, a mask that is right but does not follow the state is written again too."""
    source = observed.source_of(name)
    if source is None or not observed.is_ours(name):
        return None
    old, view = observed.view_record(name), masked_view(observed, observed.relations[name], source)
    upgrade = upgrade and bool(old.pii) and observed.warehouse.capabilities.masks_follow_state and not old.follows_state
    if not upgrade and not needs_writing(observed, view) and view.record == old:
        return None
    return view_operation(observed, view, "mask", _describe(observed, view), upgrade)


def _describe(observed: Observed, view: View) -> str:
    """Empty where nobody comes to see more or less."""
    old, new = observed.view_record(view.name), view.record
    changes = [f"mask {view.name}.{column}" for column in new.pii if column not in old.pii]
    if new.pii:
        changes += [f"hide the PII of {view.name} from {r}" for r in old.pii_readers if r not in new.pii_readers]
        changes += [f"show the PII of {view.name} to {r}" for r in new.pii_readers if r not in old.pii_readers]
    if old.fingerprint and not is_as_written(observed, view.name):
        changes.append(f"write {view.name} again, since it or its table was replaced")
    return "; ".join(changes)
