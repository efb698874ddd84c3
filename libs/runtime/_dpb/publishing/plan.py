"""Lists what differs between the warehouse and the contract, and changes nothing."""

from collections.abc import Collection, Iterator

from ..adapter import Difference, Name
from ..contract import Port, Table
from ..state.records import recorded_views
from ..state.store import Store
from .copies import copy_job
from .grants import access_of
from .masks import mask_operation
from .observed import Observed
from .removal import unread_copies, withdrawals
from .schemas import conflicts
from .stamps import PREFIX, read_stamp


def plan(store: Store) -> list[Difference]:
    with store.client.transaction():
        return [Difference(each.kind, each.target, each.text) for each in _differences(Observed(store)) if each.text]


def _differences(observed: Observed) -> Iterator[Difference]:
    roles, access = observed.warehouse.roles, access_of(observed, masks_settled=False)
    yield from (Difference("conflict", str(name), text) for name, text in conflicts(observed).items())
    yield from roles.revocations(access)
    yield from filter(None, (mask_operation(observed, view.name) for view, _ in observed.views()))
    yield from roles.grants(access)
    for port, table in observed.product.outputs:
        yield from _of_output(observed, port, table)
    yield from withdrawals(observed)
    for copy in unread_copies(observed):
        yield Difference("copy", str(copy.name), f"drop {copy.name}, which no view reads")


def _of_output(observed: Observed, port: Port, table: Table) -> Iterator[Difference]:
    product, name = observed.product, Name(port.name, table.name)
    view, record = observed.relations.get(name), observed.view_record(name)
    if view is None or record.withdrawn:
        yield Difference("view", str(name), f"publish {name}")
    if view is None or not observed.is_ours(name):
        return
    source = product.published_schema if product.publish == "audited" else product.private_schema
    if record.source != source:
        yield Difference("view", str(name), f"have {name} read {source}.{table.name}")
    declared = observed.warehouse.catalog.resolve_types([column.type for column in table.columns])
    for column, wanted in zip(table.columns, declared, strict=True):
        target, found = f"{name}.{column.name}", view.columns.get(column.name)
        if found is None:
            yield Difference("column", target, f"add {target}")
        elif wanted.name not in (found.name, found.base):
            yield Difference("column", target, f"change {target} from {found.name} to {wanted.name}")
        if column.name in record.pii and not column.pii:
            yield Difference("mask", target, f"unmask {target}, with the values of the next publish")
    for gone in [each for each in view.columns if all(each != column.name for column in table.columns)]:
        yield Difference("column", f"{name}.{gone}", f"remove {name}.{gone}")
    if product.publish == "audited" and (copy := observed.relations.get(Name(source, table.name))):
        for text in observed.warehouse.copies.index_differences(copy_job(observed, table, copy)):
            yield Difference("copy", str(copy.name), text)


def ports_by_product(store: Store, leave_out: Collection[str] = ()) -> dict[str, list[str]]:
    """The ports that have a view, for each product that the state or a stamp names."""
    catalog = store.warehouse.catalog
    with store.client.transaction():
        stamps = ((read_stamp(text), name) for name, text in catalog.comments(PREFIX).items())
        named = [*recorded_views(store), *((stamp.folder, name) for stamp, name in stamps if stamp)]
        named = [(folder, name) for folder, name in named if folder not in leave_out]
        relations = catalog.relations({name.schema for _, name in named})
    ports: dict[str, set[str]] = {}
    for folder, name in named:
        if name in relations and relations[name].kind == "view":
            ports.setdefault(folder, set()).add(name.schema)
    return {folder: sorted(names) for folder, names in sorted(ports.items())}
