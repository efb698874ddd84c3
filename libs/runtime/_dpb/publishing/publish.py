"""Brings every port up to date with what was built, if that is what passed its audit."""

from collections.abc import Callable, Collection, Mapping

from ..adapter import CopyJob, Name, Operation, Version
from ..errors import LockTimeout, RunError, log
from ..results import Published
from ..state.applied_access import require_applied_access
from ..state.audits import load_audits
from ..state.records import CopyRecord
from ..state.runs import save_publishes, turn_holder
from ..state.store import Store
from .changing import StepLog, apply, changing, lock_copies, lock_objects, purpose
from .copies import built_output, column_cleanup, column_switch, copy_job
from .freshness import measure, warn_of_old_data
from .grants import grant
from .observed import Observed
from .proof import proof_of
from .removal import remove_leftovers, withdrawals
from .schemas import adopt, put_schema, refuse_conflicts
from .swaps import after_swap, drop_earlier_copies, swap_operation, uses_spare, with_spare
from .views import contract_view, describe_view, view_operation

ATTEMPTS = 3


class _Unproven(Exception):
    """These tables are not as their last audit found them."""


class _InUse(Exception):
    """A query holds a copy that was to be swapped, or a backup has begun. Writing to it in place waits for none."""


def publish(store: Store, run_id: str | None, audit: Callable[[list[str]], None]) -> list[Published]:
    step_log, audited = StepLog(), set[str]()
    store.create()
    for _ in range(ATTEMPTS):
        try:
            with purpose("publish"):
                _prepare(store, run_id)
                try:
                    published = _publish(store, run_id, audited, step_log, may_swap=True)
                except _InUse:
                    published = _publish(store, run_id, audited, step_log, may_swap=False)
            break
        except _Unproven as unproven:
            tables = list(unproven.args)
        audit(tables)
        audited.update(tables)
    else:
        raise RunError(f"could not publish: {', '.join(tables)} changed after each audit; stop whatever writes to it")
    with purpose("drop the earlier copies"):
        drop_earlier_copies(store)
    remove_leftovers(store, step_log)
    warn_of_old_data(store.product, published, step_log)
    step_log.raise_errors()
    return published


def _refuse_if_overtaken(store: Store, run_id: str | None) -> None:
    if (holder := turn_holder(store)) not in (None, run_id):
        raise RunError(f"could not publish: it is the turn of the run {holder}; try again once that has ended")
    require_applied_access(store, run_id)


def _jobs(observed: Observed, may_swap: bool = False) -> list[CopyJob]:
    jobs = []
    for port, table in observed.product.outputs:
        built = built_output(observed, table)
        if observed.product.publish == "audited":
            job = copy_job(observed, table, built)
            jobs.append(with_spare(observed, job, Name(port.name, table.name)) if may_swap else job)
    return jobs


def _prepare(store: Store, run_id: str | None) -> None:
    with changing(store) as observed:
        _refuse_if_overtaken(store, run_id)
        adopt(observed)
        refuse_conflicts(observed)
        jobs = _jobs(observed)
    drop_earlier_copies(store)
    for job in jobs:
        with store.client.transaction():
            lock_copies(store)
            store.warehouse.copies.prepare(job)


def _publish(
    store: Store, run_id: str | None, audited: Collection[str], step_log: StepLog, may_swap: bool
) -> list[Published]:
    product, copies = store.product, store.warehouse.copies
    with store.client.transaction():
        lock_copies(store)
        for table in sorted(product.tables):
            copies.hold(Name(product.private_schema, table))
        observed = Observed(store)
        refuse_conflicts(observed)
        jobs = _jobs(observed, may_swap)
        versions = _proven_versions(observed, audited)
        # Where there are no transactions, the copy is what readers see.
        _refuse_if_overtaken(store, run_id)
        if jobs:
            put_schema(observed, product.published_schema)
        for job in jobs:
            version = versions[job.target.name]
            if version is None:
                raise RunError(f"{job.source.name} has rows outside the warehouse, which could change after the audit")
            if job.existing is None:
                observed.save(job.target, CopyRecord())
            observed.save(job.target, CopyRecord(copies.fill(job, version)))
        measured = [(port, table, *measure(observed, table, versions[table.name])) for port, table in product.outputs]

        lock_objects(store)
        observed = Observed(store)
        swapped = {job.target: job for job in jobs if uses_spare(observed, job)}
        _switch(observed, jobs, swapped)
        _refuse_if_overtaken(store, run_id)
        now = store.client.now()
        published = [Published(port.name, table.name, rows, newest, now) for port, table, rows, newest in measured]
        save_publishes(store, run_id or "", published)
        granted = grant(observed, step_log)
        if any(copies.has_direct_readers(copy) for copy in swapped):
            raise _InUse
    step_log.committed(granted)
    for copy in swapped:
        log.info("swapped a new table in for %s", copy)
    return published


def _proven_versions(observed: Observed, audited: Collection[str]) -> dict[str, Version | None]:
    """A view has no version, so its audit counts only when this publish has made it."""
    product, audits = observed.product, load_audits(observed.store)
    versions = {
        name: observed.warehouse.copies.version(built) if (built := observed.built(name)) else None
        for name in product.tables
    }
    unproven = []
    for name, table in product.tables.items():
        proof = proof_of(product, table, audits[name].compiled or {}, versions.__getitem__) if name in audits else None
        if not (proof and audits[name].proof == proof.digest and (proof.is_exact or name in audited)):
            unproven.append(name)
    if unproven:
        raise _Unproven(*unproven)
    return versions


def _switch(observed: Observed, jobs: list[CopyJob], swapped: Mapping[Name, CopyJob]) -> None:
    """The only part that can make a reader wait, so it comes last."""
    product = observed.product
    in_place = [job for job in jobs if job.target not in swapped]
    operations: list[Operation] = withdrawals(observed)
    operations += [swap_operation(observed, job) for job in swapped.values()]
    operations += [operation for job in in_place for operation in column_switch(observed, job)]
    for port in product.ports:
        put_schema(observed, port.name)
    for port, table in product.outputs:
        built = built_output(observed, table)
        source = Name(product.published_schema, table.name) if product.publish == "audited" else built.name
        view = contract_view(observed, port, table, built, source, table.pii)
        view = after_swap(observed, view, swapped[source]) if source in swapped else view
        operations.append(view_operation(observed, view, "view", ""))
    operations += [operation for job in in_place for operation in column_cleanup(observed, job)]
    try:
        apply(observed.store, operations, seconds=0 if swapped else None)
    except LockTimeout:
        if swapped:
            raise _InUse from None
        raise
    for port, table in product.outputs:
        describe_view(observed, Name(port.name, table.name), table)
