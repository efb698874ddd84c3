"""What a task does, in the run that Airflow's context describes."""
# mypy: disable-error-code="import-not-found, import-untyped"

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from datetime import datetime, timedelta, timezone
from functools import partial
from typing import Any

from ...alerts import notify
from ...connections import Connections
from ...errors import BrokenRules, RunError, UsageError, log
from ...execution import can_retry, run_step, stop_on_sigterm
from ...interval import Interval, parse_interval
from ...pipeline import ApplyAccess, Pipeline, Publish, Step
from ...results import Published
from ...run import Run, RunOptions
from ...turns import take_turn
from .sdk import AirflowFailException, AirflowRescheduleException, Asset, BaseHook, Context, TaskDeferred

RUN_PREFIX = "airflow:"
BROKEN_RULES = "broken_rules"
WAIT = timedelta(seconds=30)
"""A busy scheduler fails a task that is due again before it has heard that the last attempt ended."""


class HookConnections(Connections):
    def open(self, name: str) -> AbstractContextManager[Any]:
        return closing(BaseHook.get_hook(name).get_conn())

    def address(self) -> str:
        return str(BaseHook.get_connection(self.pipeline.connection).host)


def interval_of(pipeline: Pipeline, context: Context) -> Interval | None:
    """The parameters give it. A run of a backfill covers the time from its tick of the schedule to the next."""
    try:
        given = parse_interval(context["params"].get("start") or None, context["params"].get("end") or None)
    except UsageError as error:
        raise AirflowFailException(str(error)) from None
    dag_run = context["dag_run"]
    if given or dag_run.run_type != "backfill" or not (pipeline.schedules and dag_run.logical_date):
        return given
    from croniter import croniter

    start = datetime.fromtimestamp(dag_run.logical_date.timestamp(), timezone.utc)
    return Interval(start, croniter(pipeline.schedules[0], start).get_next(datetime))


def execute_step(pipeline: Pipeline, step: Step, context: Context, launch: Callable[[], None] | None = None) -> None:
    task: Any = context["ti"]
    options = RunOptions(full_refresh=context["params"]["full_refresh"], interval=interval_of(pipeline, context))
    # Clearing a task raises max_tries, so that the task has all its retries again.
    is_retry = task.try_number > task.max_tries - task.task.retries + 1
    run = Run(pipeline, RUN_PREFIX + task.run_id, HookConnections(pipeline), options, is_retry)
    _wait_for_turn(run, step, task)

    def will_resume(error: BaseException) -> bool:
        return isinstance(error, TaskDeferred) or (can_retry(error) and task.try_number <= task.max_tries)

    try:
        # A container's operator answers a request to stop by itself. Airflow applies the timeout.
        with nullcontext() if launch else stop_on_sigterm():
            result = run_step(run, step, will_resume, limit_time=False, launch=launch)
    except BrokenRules as error:
        task.xcom_push(BROKEN_RULES, error.errors)
        raise AirflowFailException(str(error)) from None
    except UsageError as error:
        raise AirflowFailException(str(error)) from None
    if isinstance(step, Publish):
        _report_rows(pipeline, result.published, context)


def _wait_for_turn(run: Run, step: Step, task: Any) -> None:  # noqa: ANN401
    """A backfill starts many runs at once. They go by date, and hold no worker's slot while they wait."""
    earlier = task.get_previous_dagrun(state="running") if isinstance(step, ApplyAccess) else None
    other = earlier.run_id if earlier and task.try_number == 1 else take_turn(run, partial(_is_over, task))
    if other:
        log.info("Waiting for the run %s to end", other)
        raise AirflowRescheduleException(datetime.now(timezone.utc) + WAIT)


def _is_over(task: Any, run_id: str) -> bool:  # noqa: ANN401
    if not run_id.startswith(RUN_PREFIX):
        return False
    return bool(task.get_dr_count(task.dag_id, run_ids=[run_id.removeprefix(RUN_PREFIX)], states=["success", "failed"]))


def _report_rows(pipeline: Pipeline, published: Sequence[Published], context: Context) -> None:
    for port in pipeline.product.ports:
        if rows := {each.table: each.rows for each in published if each.port == port.name}:
            event: Any = context["outlet_events"][Asset(name=port.name)]
            event.extra = {"row_count": sum(rows.values()), "row_counts": rows}


def tell_owners(pipeline: Pipeline, context: Context) -> None:
    task: Any = context["ti"]
    states = task.get_task_states(task.dag_id, run_ids=[task.run_id])[task.run_id]
    failed = [step.id for step in pipeline.steps if states.get(step.id) == "failed"]
    broken = [rule for step in failed for rule in task.xcom_pull(task_ids=step, key=BROKEN_RULES) or []]
    if failed and not notify(pipeline, failed[0], broken):
        raise RunError("the owners were not told")
