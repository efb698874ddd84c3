"""What happens around every step of a Dagster run."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from .steps import Product

log = logging.getLogger("datapatchbay")


def steps_of(instance: dg.DagsterInstance, run: dg.DagsterRun) -> list[str]:
    """The steps that a run executes: fewer than its job has, after a selection of assets or in a re-execution."""
    snapshot = run.execution_plan_snapshot_id
    return instance.get_execution_plan_snapshot(snapshot).step_keys_to_execute if snapshot else []


def earlier_runs(context: dg.OpExecutionContext, product: Product) -> list[str]:
    """The runs that started before this one, have not ended, and have a step of the product."""
    instance = context.instance
    going = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING])
    found = []
    for record in sorted(instance.get_run_records(going), key=lambda each: (each.start_time or 0, each.storage_id)):
        run = record.dagster_run
        if run.run_id == context.run_id:
            return found
        if any(step.startswith(f"{product.folder}__") for step in steps_of(instance, run)):
            found.append(run.run_id)
    return []


class RunLog(logging.Handler):
    def __init__(self, context: dg.OpExecutionContext) -> None:
        super().__init__()
        self.context = context

    def emit(self, record: logging.LogRecord) -> None:
        self.context.log.log(record.levelno, self.format(record))


@contextmanager
def step_scope(context: dg.OpExecutionContext, product: Product) -> Iterator[None]:
    """Logs to the run, and waits for earlier runs: Dagster's own limits live in the instance, not in a job."""
    handler = RunLog(context)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        if runs := earlier_runs(context, product):
            log.info("Waiting for the run %s to end. If it has died, terminate it.", runs[0])
            while earlier_runs(context, product):
                time.sleep(2)
        yield
    finally:
        log.removeHandler(handler)
