"""What comes before a build, and after a build that may have dropped views."""

from contextlib import suppress

from ..adapter import CopyJob, Name, Version
from ..errors import LockTimeout, WarehouseError
from ..state.applied_access import note_applied_access, require_applied_access
from ..state.records import CopyRecord
from ..state.store import Store
from .changing import StepLog, apply, changing, lock_copies, lock_objects, purpose
from .copies import column_cleanup, column_switch
from .grants import grant, revoke
from .masks import mask_operation, masked_view, pii_of
from .observed import Observed
from .schemas import adopt, put_private_schema, put_schema, refuse_conflicts
from .views import contract_view, describe_view, is_as_written, view_operation


def apply_access(store: Store, run_id: str | None) -> list[str]:
    """Each part commits by itself: a mask that waits for a lock in vain must not undo a revocation."""
    step_log = StepLog()
    with purpose("set up the state"):
        store.create()
        with changing(store) as observed:
            adopt(observed)
            note_applied_access(store, run_id)
            views = [view.name for view, _ in observed.views() if mask_operation(observed, view.name, upgrade=True)]
    with step_log.going_on("revoke access"):
        with changing(store) as observed:
            revoked = revoke(observed, step_log, masks_settled=False)
        step_log.committed(revoked)
    for view in views:
        _mask(store, view, step_log)
    with step_log.going_on("grant access"):
        with changing(store) as observed:
            granted = grant(observed, step_log)
        step_log.committed(granted)
    with step_log.going_on("prepare the build"):
        _leave_direct_mode(store, step_log)
        with changing(store) as observed:
            refuse_conflicts(observed)
            put_private_schema(observed)
            for port, table in store.product.outputs:
                if observed.is_ours(Name(port.name, table.name)):
                    describe_view(observed, Name(port.name, table.name), table)
            granted = grant(Observed(store), step_log)
        step_log.committed(granted)
    step_log.raise_errors()
    return step_log.rights


def _mask(store: Store, view: Name, step_log: StepLog) -> None:
    is_offered = True
    try:
        with purpose(f"apply the mask of {view}"), changing(store) as observed:
            is_offered = bool(store.product.port(view.schema)) and not observed.view_record(view).withdrawn
            operation = mask_operation(observed, view)
            apply(store, [operation] if operation else [])
            with suppress(LockTimeout), store.client.attempt():
                upgrade = mask_operation(observed, view, upgrade=True)
                apply(store, [upgrade] if upgrade else [], seconds=0)
        step_log.committed([operation.text] if operation and operation.text else [])
    except WarehouseError as error:
        if is_offered:
            step_log.fail(error)
        else:
            step_log.warn(str(error))


def _leave_direct_mode(store: Store, step_log: StepLog) -> None:
    """After a switch from direct to audited, what readers see now is copied before a build can change it.

    A private view is not: the platform's login would read other products' PII through it.
    """
    product, copies = store.product, store.warehouse.copies
    if product.publish != "audited":
        return
    with store.client.transaction():
        if not _direct_tables(Observed(store)):
            return
        lock_copies(store)
        lock_objects(store)
        observed = Observed(store)
        refuse_conflicts(observed)
        put_schema(observed, product.published_schema)
        operations = []
        for table in _direct_tables(observed):
            source, target = observed.relations[table], Name(product.published_schema, table.name)
            views = [view for view, _ in observed.views() if observed.source_of(view.name) == source]
            shown = {column for view in views for column in observed.view_record(view.name).columns}
            columns = {name: column_type for name, column_type in source.columns.items() if name in shown}
            job = CopyJob(source, target, observed.relations.get(target), columns)
            copies.prepare(job)
            copies.fill(job, copies.version(source) or Version(0, ""))
            observed.save(target, CopyRecord())
            operations += column_switch(observed, job)
            operations += [
                view_operation(observed, masked_view(observed, v, source, target), "view", "") for v in views
            ]
            operations += column_cleanup(observed, job)
        apply(store, operations)
        granted = grant(Observed(store), step_log)
    step_log.committed(granted)


def _direct_tables(observed: Observed) -> list[Name]:
    sources = (observed.source_of(view.name) for view, record in observed.views() if not record.withdrawn)
    private_schema = observed.product.private_schema
    return sorted({s.name for s in sources if s and s.name.schema == private_schema and s.kind == "table"})


def restore_ports(store: Store, run_id: str | None) -> None:
    """Under `publish: direct`, puts back the views that a build has dropped or broken."""
    step_log = StepLog()
    store.create()
    with purpose("put the views back"), changing(store) as observed:
        require_applied_access(store, run_id)
        adopt(observed)
        refuse_conflicts(observed)
        operations, restored = [], []
        for port, table in store.product.outputs:
            name, built = Name(port.name, table.name), observed.built(table.name)
            source = observed.source_of(name)
            is_broken = name not in observed.relations or (source == built and not is_as_written(observed, name))
            if built and is_broken:
                put_schema(observed, port.name)
                view = contract_view(observed, port, table, built, built.name, {*table.pii, *pii_of(observed, name)})
                operations.append(view_operation(observed, view, "view", ""))
                restored.append((name, table))
        apply(store, operations)
        for name, table in restored:
            describe_view(observed, name, table)
        granted = grant(observed, step_log)
    step_log.committed(granted)
    step_log.raise_errors()
