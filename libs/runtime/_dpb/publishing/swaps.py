"""Lets an adapter build a new table beside a copy and swap the two, while older snapshots keep the earlier rows."""

import hashlib
from contextlib import suppress
from dataclasses import replace

from ..adapter import CopyJob, Name, Operation, View, ViewRecord
from ..errors import LockTimeout, log
from ..state.records import CopyRecord, load_records
from ..state.store import Store
from .changing import apply, changing
from .observed import Observed
from .views import is_as_written, new_shape, view_operation


def with_spare(observed: Observed, job: CopyJob, view: Name) -> CopyJob:
    """Only one earlier copy is kept, and only the view of its port leads to it."""
    spare = Name(job.target.schema, f"dpb_earlier_{hashlib.sha256(job.target.name.encode()).hexdigest()[:12]}")
    is_read = job.existing and observed.source_of(view) == job.existing and is_as_written(observed, view)
    return replace(job, spare=spare) if is_read and spare not in observed.relations else job


def uses_spare(observed: Observed, job: CopyJob) -> bool:
    return job.spare in observed.relations


def swap_operation(observed: Observed, job: CopyJob) -> Operation:
    def swap() -> None:
        assert job.spare
        observed.warehouse.copies.swap(job)
        observed.save(job.spare, CopyRecord())

    return Operation("copy", str(job.target), "", swap, [observed.relations[job.target]])


def after_swap(observed: Observed, view: View, job: CopyJob) -> View:
    """Where the columns have changed too, the earlier rows fit no longer."""
    shape = observed.view_record(view.name).shape
    if view.record.shape != shape or job.spare is None:
        return view
    record = replace(view.record, shape=new_shape(), earlier_copy=job.spare.name, earlier_shape=shape)
    return replace(view, record=record)


def drop_earlier_copies(store: Store) -> None:
    """One that a snapshot may still need, or that a query holds, stays until a later publish."""
    with store.client.transaction():
        swapped = [
            (view, Name(record.source or "", record.earlier_copy))
            for view, record in load_records(store)[0].items()
            if isinstance(record, ViewRecord) and record.earlier_copy
        ]
        outlived = [copy for _, copy in swapped if store.warehouse.copies.outwait_snapshots(copy)]
    for view, copy in swapped:
        if copy in outlived:
            with suppress(LockTimeout), changing(store) as observed:
                _drop(observed, view, copy)
        else:
            log.info("%s stays for transactions that are older than its swap; a later publish drops it", copy)


def _drop(observed: Observed, name: Name, copy: Name) -> None:
    record, earlier = observed.view_record(name), observed.relations.get(copy)
    if not (earlier and record.earlier_copy and is_as_written(observed, name)):
        return
    if len(observed.warehouse.catalog.dependents(copy)) > 1:
        return
    record = replace(record, earlier_copy=None, earlier_shape=None)
    view = View(observed.product.folder, name, Name(copy.schema, name.name), observed.relations[name].columns, record)
    drop = Operation("copy", str(copy), "", lambda: observed.warehouse.catalog.drop(earlier), [earlier])
    apply(observed.store, [view_operation(observed, view, "view", "", rewrite=True), drop], seconds=0)
    observed.forget(copy)
