"""Works out who may read what, and makes the warehouse's rights match."""

from collections.abc import Callable, Iterator

from ..adapter import Access, Name, Operation, Right
from ..errors import ConnectionLost, RunError, WarehouseError
from .changing import StepLog
from .masks import is_masked
from .observed import Observed


def access_of(observed: Observed, masks_settled: bool = True) -> Access:
    """With `masks_settled`, a view whose mask is out of date is taken from those who must not see PII."""
    product = observed.product
    schemas = {name for name, schema in observed.schemas.items() if schema.is_owned or name in observed.declared}
    guarded = {Name(schema) for schema in schemas}
    # What others have made in a port's schema keeps its own grants.
    guarded |= {name for name in observed.relations if name.schema in schemas and observed.holds(name.schema) != "port"}
    guarded |= {name for name in observed.relations if observed.is_ours(name) or observed.is_declared(name)}
    if observed.store.exists():
        guarded |= observed.store.names()

    rights = {} if product.sandbox else dict(_rights(observed, guarded, masks_settled))
    offered = {right for right, is_offered in rights.items() if is_offered}
    return Access(guarded, rights.keys(), offered, product)


def _rights(observed: Observed, guarded: set[Name], masks_settled: bool) -> Iterator[tuple[Right, bool]]:
    """Each right that may be held, and whether it is given. A view that has left the files gains no readers."""
    product = observed.product
    for target in guarded:
        if port := product.port(target.schema):
            view = Name(target.schema, observed.view_record(target).former_of or target.name)
            if observed.view_record(view).withdrawn:
                continue
            is_safe = not (target.name and masks_settled) or is_masked(observed, view)
            is_offered = not target.name or (observed.is_declared(view) and observed.is_ours(view))
            for role in {*port.pii_readers, *(port.readers if is_safe else ())}:
                yield Right(target, role), is_offered
        elif product.role and target.schema == product.published_schema:
            if not target.name or observed.is_ours(target):
                yield Right(target, product.role), True


def revoke(observed: Observed, step_log: StepLog, masks_settled: bool = True) -> list[str]:
    access = access_of(observed, masks_settled)
    still = "a right that no port lists is still held; as whoever granted it, run"
    return _settle(observed, step_log, lambda: observed.warehouse.roles.revocations(access), still)


def grant(observed: Observed, step_log: StepLog) -> list[str]:
    """Revokes first, since default privileges put grants on whatever this transaction has created."""
    revoked, access = revoke(observed, step_log), access_of(observed)
    still = "a right that a port lists is missing; as the owner, run"
    granted = _settle(observed, step_log, lambda: observed.warehouse.roles.grants(access), still)
    if observed.warehouse.capabilities.roles and not observed.product.sandbox:
        _warn(observed, step_log)
    return revoked + granted


def _settle(observed: Observed, step_log: StepLog, compare: Callable[[], list[Operation]], still: str) -> list[str]:
    """Compares again afterwards, because a warehouse may accept a statement and do nothing."""
    operations, reasons = compare(), {}
    for operation in operations:
        try:
            with observed.warehouse.client.attempt():
                operation.apply()
        except ConnectionLost:
            raise
        except WarehouseError as error:
            reasons[operation.text] = f" ({error})"
    left = [operation.text for operation in compare()] if operations else []
    is_by_statement = not observed.warehouse.capabilities.access_is_a_file
    for text in left:
        step_log.fail(RunError(f"{still}: {text}{reasons.get(text, '')}" if is_by_statement else text))
    return [operation.text for operation in operations if operation.text not in left]


def _warn(observed: Observed, step_log: StepLog) -> None:
    for view, record in observed.views():
        if not record.withdrawn and not record.former_of and not is_masked(observed, view.name):
            step_log.warn(f"{view.name} is closed to all but its PII readers until its mask is applied")
    readers = [(role, port.name) for port in observed.product.ports for role in (*port.readers, *port.pii_readers)]
    missing = observed.warehouse.roles.missing({role for role, _ in readers})
    for role, port in readers:
        if role in missing:
            step_log.warn(f"the role {role}, a reader of {port}, does not exist; create it, or take it off")
