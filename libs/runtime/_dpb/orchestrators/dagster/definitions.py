"""Turns a pipeline into a job, with its schedule and its sensors."""
# mypy: disable-error-code="import-not-found, untyped-decorator, misc"

import json

import dagster as dg

from ...connections import is_single_process
from ...monitor import check_ports
from ...pipeline import Pipeline
from .assets import assets_of
from .runs import ResourceConnections, logging_to, tell_owners


def dagster_definitions(pipeline: Pipeline) -> dg.Definitions:
    folder = pipeline.product.folder
    one_by_one = is_single_process(pipeline) or pipeline.product.publish == "direct"
    job = dg.define_asset_job(
        folder,
        selection=dg.AssetSelection.groups(folder),
        description=pipeline.description,
        metadata={"kind": pipeline.kind, **({"domain": pipeline.domain} if pipeline.domain else {})},
        executor_def=dg.in_process_executor if one_by_one else None,
    )
    sensors = [_ports_sensor(folder, list(pipeline.reads))] if pipeline.reads else []
    if pipeline.settings.on_failure:
        sensors.append(_failure_sensor(pipeline))
    return dg.Definitions(
        assets=assets_of(pipeline),
        jobs=[job],
        schedules=[_schedule(folder, list(pipeline.schedules))] if pipeline.schedules else None,
        sensors=sensors or None,
    )


def dagster_monitor(name: str, cron: str, *, connection: str) -> dg.Definitions:
    @dg.op(name=f"{name}__check_ports", required_resource_keys={connection})
    def check(context: dg.OpExecutionContext) -> None:
        with logging_to(context):
            check_ports(lambda pipeline: ResourceConnections(pipeline, context))

    @dg.job(name=name, description="Looks for ports that are late")
    def job() -> None:
        check()

    return dg.Definitions(jobs=[job], schedules=[_schedule(name, [cron], dg.DefaultScheduleStatus.RUNNING)])


def _schedule(
    job: str, crons: list[str], status: dg.DefaultScheduleStatus = dg.DefaultScheduleStatus.STOPPED
) -> dg.ScheduleDefinition:
    return dg.ScheduleDefinition(
        name=f"{job}__schedule",
        job_name=job,
        cron_schedule=crons[0] if len(crons) == 1 else crons,
        execution_timezone="UTC",
        default_status=status,
    )


def _ports_sensor(job: str, ports: list[str]) -> dg.SensorDefinition:
    """Starts the job once every port that it reads has been updated."""

    def evaluate(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        seen, newest = json.loads(context.cursor or "{}"), {}
        for port in ports:
            records = context.instance.fetch_materializations(dg.AssetKey(port), limit=1).records
            if records and records[0].storage_id != seen.get(port):
                newest[port] = records[0].storage_id
        if waiting := [port for port in ports if port not in newest]:
            return dg.SkipReason(f"Waiting for an update of {', '.join(waiting)}")
        context.update_cursor(json.dumps(newest))
        return dg.RunRequest(run_key=json.dumps(newest))

    return dg.sensor(name=f"{job}__sensor", job_name=job)(evaluate)


def _failure_sensor(pipeline: Pipeline) -> dg.SensorDefinition:
    """A step that fails tells the owners itself. This is for one that was killed."""
    prefix = f"{pipeline.product.folder}__"

    def evaluate(context: dg.RunFailureSensorContext) -> None:
        steps = [event.step_key or "" for event in context.get_step_failure_events()]
        own = [step.removeprefix(prefix) for step in steps if step.startswith(prefix)]
        if own or context.dagster_run.job_name == pipeline.product.folder:
            tell_owners(pipeline, context.instance, context.dagster_run, own[0] if own else "unknown", [])

    return dg.run_failure_sensor(name=f"{prefix}on_failure", default_status=dg.DefaultSensorStatus.RUNNING)(evaluate)
