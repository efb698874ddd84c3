"""Turns a pipeline into a DAG."""

from datetime import timedelta
from typing import Any

from ...connections import is_single_process
from ...monitor import check_ports
from ...pipeline import Pipeline, Publish, RestorePorts, Step
from .operators import FunctionOperator, step_operator
from .runs import HookConnections, tell_owners
from .sdk import DAG, Asset, AssetAll, AssetOrTimeSchedule, CronTriggerTimetable, Param


def airflow_dag(pipeline: Pipeline) -> DAG:
    dag = DAG(
        dag_id=pipeline.product.folder,
        description=pipeline.description,
        schedule=_schedule(pipeline),
        catchup=False,
        max_active_runs=1,
        tags=[tag for tag in (pipeline.kind, pipeline.domain) if tag],
        default_args={"owner": pipeline.owners[0]},
        params={
            "full_refresh": Param(False, type="boolean", description="Rebuild incremental dbt models"),
            "start": Param(None, type=["null", "string"], description="The start of the interval, in ISO 8601"),
            "end": Param(None, type=["null", "string"], description="The end of the interval, which is not part of it"),
        },
        **({"max_active_tasks": 1} if is_single_process(pipeline) else {}),
    )
    with dag:
        for step in pipeline.steps:
            task = step_operator(pipeline, step, _task_options(pipeline, step))
            task.set_upstream([dag.get_task(earlier) for earlier in step.after])
        if pipeline.settings.on_failure:
            # A teardown runs however the steps end, also after one was killed, and has no say in the run's state.
            steps = list(dag.tasks)
            alert = FunctionOperator(
                function=lambda context: tell_owners(pipeline, context), task_id="on_failure", retries=0
            )
            alert.as_teardown().set_upstream(steps)
    return dag


def airflow_monitor(dag_id: str, cron: str) -> DAG:
    with DAG(
        dag_id=dag_id,
        description="Looks for ports that are late",
        schedule=CronTriggerTimetable(cron, timezone="UTC"),
        catchup=False,
        max_active_runs=1,
        is_paused_upon_creation=False,
    ) as dag:
        FunctionOperator(function=lambda _: check_ports(HookConnections), task_id="check_ports")
    return dag


def _schedule(pipeline: Pipeline) -> Any:  # noqa: ANN401
    clock = CronTriggerTimetable(pipeline.schedules[0], timezone="UTC") if pipeline.schedules else None
    if not pipeline.reads:
        return clock
    ports = AssetAll(*(Asset(name=port) for port in pipeline.reads))
    return AssetOrTimeSchedule(timetable=clock, assets=ports) if clock else ports


def _task_options(pipeline: Pipeline, step: Step) -> dict[str, object]:
    """What no file sets is left to Airflow's own configuration."""
    settings = pipeline.settings
    options: dict[str, object] = {"task_id": step.id, "retries": settings.retries, "pool": settings.pool}
    if settings.retries is not None:
        options["retry_delay"] = timedelta(seconds=settings.retry_delay_seconds)
    if settings.timeout_seconds:
        options["execution_timeout"] = timedelta(seconds=settings.timeout_seconds)
    if isinstance(step, RestorePorts):
        # It is never a leaf, which would turn a failed run green: publishing waits for it and for every build.
        options["trigger_rule"] = "all_done"
    if isinstance(step, Publish):
        options["outlets"] = [Asset(name=port.name) for port in pipeline.product.ports]
    return {name: value for name, value in options.items() if value is not None}
