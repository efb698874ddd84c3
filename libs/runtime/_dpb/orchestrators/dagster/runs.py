"""What happens around every step of a Dagster run."""
# mypy: disable-error-code="import-not-found"

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from uuid import uuid4

import dagster as dg

from ...alerts import notify
from ...connections import Connections
from ...errors import BrokenRules, UsageError, log
from ...execution import StepResult, can_retry, run_step
from ...interval import parse_interval
from ...logs import hide, passwords
from ...pipeline import Build, Pipeline, Publish, RestorePorts, Step
from ...run import Run, RunOptions
from ...turns import wait_for_turn

RUN_PREFIX = "dagster:"
INTERVAL_CONFIG = {
    "start": dg.Field(str, is_required=False, description="The start of the run's interval, in ISO 8601"),
    "end": dg.Field(str, is_required=False, description="The end of the interval, which is not part of it"),
}


class ResourceConnections(Connections):
    def __init__(self, pipeline: Pipeline, context: dg.OpExecutionContext) -> None:
        super().__init__(pipeline)
        self.resources = context.resources

    def open(self, name: str) -> AbstractContextManager[Any]:
        connection: AbstractContextManager[Any] = getattr(self.resources, name).get_connection()
        return connection

    def address(self) -> str:
        return getattr(getattr(self.resources, self.pipeline.connection), "database", None) or super().address()


def op_name(pipeline: Pipeline, step: Step) -> str:
    return f"{pipeline.product.folder}__{step.id}"


def execute_step(pipeline: Pipeline, step: Step, context: dg.OpExecutionContext) -> StepResult:
    retries = pipeline.settings.retries or 0

    def will_resume(error: BaseException) -> bool:
        return isinstance(error, Exception) and can_retry(error) and context.retry_number < retries

    with logging_to(context):
        try:
            run = _run_of(pipeline, context)
            _require_audits(run, step)
            _wait_for_turn(run, context)
            try:
                return run_step(run, step, will_resume)
            finally:
                # Dagster has no step that runs after a failed one.
                for each in pipeline.steps:
                    if isinstance(each, RestorePorts) and isinstance(step, Build):
                        run_step(run, each)
        except Exception as error:
            if will_resume(error):
                raise dg.RetryRequested(retries, pipeline.settings.retry_delay_seconds) from error
            broken = error.errors if isinstance(error, BrokenRules) else []
            tell_owners(pipeline, context.instance, context.run, step.id, broken)
            raise


def _run_of(pipeline: Pipeline, context: dg.OpExecutionContext) -> Run:
    """The config of any of the product's steps gives the interval to all."""
    ops: Any = context.run.run_config.get("ops") or {}
    configs = [(ops.get(op_name(pipeline, step)) or {}).get("config") or {} for step in pipeline.steps]
    intervals = {parse_interval(config.get("start"), config.get("end")) for config in configs if config}
    if len(intervals) > 1:
        raise UsageError("the run's config gives several intervals; set start and end on one step only")
    options = RunOptions(
        full_refresh=context.run.tags.get("full_refresh") == "true", interval=next(iter(intervals), None)
    )
    executed = _steps_of(context.instance, context.run)
    return Run(
        pipeline,
        RUN_PREFIX + context.run.run_id,
        ResourceConnections(pipeline, context),
        options,
        is_retry=context.retry_number > 0,
        only=[step.id for step in pipeline.steps if op_name(pipeline, step) in executed],
    )


def _steps_of(instance: dg.DagsterInstance, run: dg.DagsterRun) -> Sequence[str]:
    """The steps that a run executes: fewer than its job has, after a selection of assets or in a re-execution."""
    snapshot = run.execution_plan_snapshot_id
    return instance.get_execution_plan_snapshot(snapshot).step_keys_to_execute if snapshot else []


def _require_audits(run: Run, step: Step) -> None:
    """Dagster lets anyone publish alone, which would publish whatever the last build left."""
    if isinstance(step, Publish):
        needed = [each for each in step.after if not isinstance(run.pipeline.step(each), RestorePorts)]
        if missing := [each for each in needed if each not in (run.only or [])]:
            raise UsageError(
                f"Not publishing, since this run lacks {', '.join(missing)}; run the job {run.product.folder}"
            )


def _wait_for_turn(run: Run, context: dg.OpExecutionContext) -> None:
    def is_over(run_id: str) -> bool:
        other = context.instance.get_run_by_id(run_id.removeprefix(RUN_PREFIX))
        return bool(other and other.is_finished)

    # A warehouse of scripts keeps no record of whose turn it is, and Dagster's own limits live in the instance.
    if run.pipeline.scripts and (earlier := _earlier_run(run, context)):
        log.info("Waiting for the run %s to end. If it has died, terminate it.", earlier)
        while _earlier_run(run, context):
            time.sleep(2)
    wait_for_turn(run, is_over)


def _earlier_run(run: Run, context: dg.OpExecutionContext) -> str | None:
    going = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING])
    records = context.instance.get_run_records(going)
    for record in sorted(records, key=lambda each: (each.start_time or 0, each.storage_id)):
        other = record.dagster_run
        if other.run_id == context.run.run_id:
            break
        if any(step.startswith(f"{run.product.folder}__") for step in _steps_of(context.instance, other)):
            return str(other.run_id)
    return None


def tell_owners(
    pipeline: Pipeline, instance: dg.DagsterInstance, run: dg.DagsterRun, step: str, broken_rules: Sequence[str]
) -> None:
    """Steps may fail at once, in several processes. The one whose claim is first in the run's log tells."""
    if not pipeline.settings.on_failure:
        return
    subject = f"{pipeline.product.folder} has failed: "
    claim = f"{subject}{step} ({uuid4().hex[:8]})"
    instance.report_engine_event(claim, run)
    entries = instance.all_logs(run.run_id, of_type=dg.DagsterEventType.ENGINE_EVENT)
    if next(entry.message for entry in entries if entry.message.startswith(subject)) == claim:
        notify(pipeline, step, broken_rules)


class _RunLog(logging.Handler):
    def __init__(self, context: dg.OpExecutionContext) -> None:
        super().__init__()
        self.context = context

    def emit(self, record: logging.LogRecord) -> None:
        self.context.log.log(record.levelno, hide(passwords(), self.format(record)))


@contextmanager
def logging_to(context: dg.OpExecutionContext) -> Iterator[None]:
    handler = _RunLog(context)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
