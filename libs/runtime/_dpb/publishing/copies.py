"""What each output table's copy is to hold."""

from ..adapter import CopyJob, Name, Operation, Relation
from ..contract import Table
from ..errors import RunError
from ..state.records import CopyRecord
from .observed import Observed


def built_output(observed: Observed, table: Table) -> Relation:
    built = observed.built(table.name)
    if built is None:
        raise RunError(f"the build did not write {observed.product.private_schema}.{table.name}")
    if observed.product.publish == "audited" and built.kind != "table":
        raise RunError(
            f"{built.name} was built as a view or foreign table, so its rows could change between audit and copy; "
            "build it as a table, or set publish: direct"
        )
    if not any(column.name in built.columns for column in table.columns):
        raise RunError(f"{built.name} has none of the columns of its contract")
    return built


def copy_job(observed: Observed, table: Table, built: Relation) -> CopyJob:
    target = Name(observed.product.published_schema, table.name)
    columns = {column.name: built.columns[column.name] for column in table.columns if column.name in built.columns}
    record = observed.records.get(target)
    return CopyJob(
        source=built,
        target=target,
        existing=observed.relations.get(target),
        columns=columns,
        key=table.key if columns.keys() >= {*table.key} else (),
        indexes=[index for index in table.indexes if columns.keys() >= {*index}],
        progress=record.progress if isinstance(record, CopyRecord) else None,
    )


def column_switch(observed: Observed, job: CopyJob) -> list[Operation]:
    """Goes before the operations on the views."""
    if not (job.existing and job.changes_columns):
        return []
    return [
        Operation("copy", str(job.target), "", lambda: observed.warehouse.copies.switch_columns(job), [job.existing])
    ]


def column_cleanup(observed: Observed, job: CopyJob) -> list[Operation]:
    """Goes after them."""
    if not job.changes_columns:
        return []
    return [Operation("copy", str(job.target), "", lambda: observed.warehouse.copies.drop_old_columns(job))]
