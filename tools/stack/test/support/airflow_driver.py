"""Drives real Airflow on the DAG folder that its environment names."""

from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.dag_processing.dagbag import BundleDagBag, sync_bag_to_db
from airflow.jobs.job import Job
from airflow.jobs.scheduler_job_runner import SchedulerJobRunner
from airflow.models import DagModel, DagRun
from airflow.models.asset import AssetEvent
from airflow.settings import DAGS_FOLDER
from airflow.utils.db import initdb
from airflow.utils.session import create_session
from serve import serve
from sqlalchemy import select

dags = {}


def load():
    bag = BundleDagBag(DAGS_FOLDER, bundle_path=DAGS_FOLDER, bundle_name="dags-folder")
    sync_bag_to_db(bag, "dags-folder", None)
    if bag.import_errors:
        raise RuntimeError("\n".join(bag.import_errors.values()))
    dags.update(bag.dags)
    with create_session() as session:
        for model in session.scalars(select(DagModel)):
            # The clock would start the others.
            model.is_paused = not model.asset_expression
    return sorted(bag.dags)


def run(folder, full_refresh, interval):
    dag_run = dags[folder].test(logical_date=None, run_conf={"full_refresh": True} if full_refresh else interval)
    tasks = dag_run.get_task_instances()
    states = {task.task_id: task.state for task in tasks}
    with create_session() as session:
        events = list(session.scalars(select(AssetEvent.extra).where(AssetEvent.source_run_id == dag_run.run_id)))
    return {
        "events": events,
        "retried": sorted(task.task_id for task in tasks if task.try_number > 1),
        "ok": dag_run.state == "success",
        "succeeded": sorted(task for task, state in states.items() if state == "success"),
        "failed": sorted(task for task, state in states.items() if state == "failed"),
    }


def triggered():
    """Lets the scheduler create the runs that are due, and ends them unrun."""
    with create_session() as session:
        SchedulerJobRunner(Job())._create_dagruns_for_dags(session, session)
        session.flush()
        runs = session.scalars(select(DagRun).where(DagRun.state == "queued")).all()
        for dag_run in runs:
            dag_run.state = "success"
        return sorted(dag_run.dag_id for dag_run in runs if dag_run.run_type == "asset_triggered")


def describe(folder):
    dag = dags[folder]
    with create_session() as session:
        model = session.get(DagModel, folder)
        return {
            "description": model.description,
            "owner": model.owners,
            "tags": sorted(dag.tags),
            "schedule": model.timetable_summary,
            "scheduled": model.next_dagrun_create_after is not None,
            "catchup": dag.catchup,
            "maxActiveRuns": model.max_active_runs,
            "steps": {task.task_id: sorted(task.upstream_task_ids) for task in dag.tasks},
        }


def ids():
    return sorted(
        [f"task {dag.dag_id} {task.task_id}" for dag in dags.values() for task in dag.tasks]
        + [f"asset {out.name} {out.uri}" for dag in dags.values() for task in dag.tasks for out in task.outlets]
    )


def container(folder, task_id):
    """What the operator would hand to Docker or Kubernetes, once Airflow has rendered its templates."""
    task = dags[folder].get_task(task_id).prepare_for_execution()
    task.render_template_fields({"ds": "2026-01-02"})
    if task.task_type == "DockerOperator":
        command = task.format_command(task.entrypoint) + task.format_command(task.command)
        return {"operator": task.task_type, "image": task.image, "command": command, "env": task.environment}
    [main] = task.build_pod_request_obj(dry_run=True).spec.containers
    env = {variable.name: variable.value for variable in main.env}
    command, limits = main.command + main.args, main.resources.limits
    return {"operator": task.task_type, "image": main.image, "command": command, "env": env, "limits": limits}


initdb()
DagBundlesManager().sync_bundles_to_db()
serve(load, run, triggered, describe, ids, container)
