"""Drives real Dagster on the generated files of the working directory."""

import json
import os
import runpy
from contextlib import closing
from datetime import datetime, timezone
from pathlib import Path

import dagster as dg
from dagster._utils.schedules import schedule_execution_time_iterator
from dagster_duckdb import DuckDBResource
from serve import serve

deployment = json.loads(os.environ["DEPLOYMENT"])
output_dir, connection = Path(deployment["outputDir"]), deployment["connection"]


class Postgres(dg.ConfigurableResource):
    url: str

    def get_connection(self):
        import psycopg2

        return closing(psycopg2.connect(self.url))


class Trino(dg.ConfigurableResource):
    url: str

    def get_connection(self):
        dpb = runpy.run_path(str(output_dir / "_dpb/load.py"))["load"]()
        return closing(dpb.adapter_for("trino").connect(self.url))


url = os.environ[f"DPB_CONNECTION_{connection.upper()}"]
server = Trino if url.startswith("trino:") else Postgres
warehouse = DuckDBResource(database=url.removeprefix("duckdb:")) if url.startswith("duckdb:") else server(url=url)
instance = dg.DagsterInstance.get()
cursors = {}
defs = None


def load():
    global defs
    files = sorted(output_dir.glob("*.py"))
    products = [runpy.run_path(str(file))["defs"] for file in files]
    defs = dg.Definitions.merge(*products, dg.Definitions(resources={connection: warehouse}))
    dg.Definitions.validate_loadable(defs)
    return sorted(job.name for job in defs.jobs)


def run(folder, full_refresh, interval, assets=None):
    result = defs.resolve_job_def(folder).execute_in_process(
        instance=instance,
        raise_on_error=False,
        run_config={"ops": {f"{folder}__apply_access": {"config": interval}}} if interval else None,
        tags={"full_refresh": "true"} if full_refresh else None,
        asset_selection=assets and [dg.AssetKey(key) for key in assets],
    )

    def steps(events):
        return sorted(event.step_key.removeprefix(f"{folder}__") for event in events)

    return {
        "ok": result.success,
        "succeeded": steps(result.get_step_success_events()),
        "failed": steps(result.get_step_failure_events()),
        "retried": steps(event for event in result.all_events if event.is_step_up_for_retry),
        "checks": {
            f"{check.asset_key.path[-1]}/{check.check_name}": {
                "passed": check.passed,
                "severity": check.severity.value,
                **{name: entry.value for name, entry in check.metadata.items()},
            }
            for check in result.get_asset_check_evaluations()
        },
    }


def triggered():
    jobs = []
    for sensor in defs.sensors:
        context = dg.build_sensor_context(instance=instance, cursor=cursors.get(sensor.name), definitions=defs)
        tick = sensor.evaluate_tick(context)
        cursors[sensor.name] = tick.cursor
        jobs += [sensor.job_name for _ in tick.run_requests]
    return sorted(jobs)


def describe(folder):
    specs = [spec for spec in defs.resolve_all_asset_specs() if spec.group_name == folder]
    schedule = next((each for each in defs.schedules if each.job_name == folder), None)
    start = datetime(2026, 1, 1, tzinfo=timezone.utc).timestamp()
    return {
        "description": defs.resolve_job_def(folder).description,
        "owner": specs[0].metadata["owner"],
        "assets": {spec.key.to_user_string(): spec.description for spec in specs},
        "schedule": schedule and schedule.cron_schedule,
        "firstTick": schedule and next(schedule_execution_time_iterator(start, schedule.cron_schedule, "UTC")),
    }


def ids():
    return sorted(
        [f"step {job.name} {node.name}" for job in defs.jobs for node in defs.resolve_job_def(job.name).nodes]
        + [f"asset {key.to_user_string()}" for assets in defs.assets for key in assets.keys]
        + [f"check {key.to_user_string()}" for assets in defs.assets for key in assets.check_keys]
        + [f"schedule {schedule.name}" for schedule in defs.schedules]
        + [f"sensor {sensor.name}" for sensor in defs.sensors]
    )


serve(load, run, triggered, describe, ids)
