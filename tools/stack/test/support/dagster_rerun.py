"""Re-executes steps of the newest run of sa_shop, as Dagster's UI does, and exits with 1 if it fails."""

import os
import runpy
import sys

import dagster as dg
from dagster_duckdb import DuckDBResource


def job():
    warehouse = DuckDBResource(database=os.environ["DPB_CONNECTION_WAREHOUSE"].removeprefix("duckdb:"))
    product = runpy.run_path("generated/sa_shop.py")["defs"]
    return dg.Definitions.merge(product, dg.Definitions(resources={"warehouse": warehouse})).resolve_job_def("sa_shop")


if __name__ == "__main__":
    instance = dg.DagsterInstance.get()
    [newest] = instance.get_runs(limit=1)
    options = dg.ReexecutionOptions(parent_run_id=newest.run_id, step_selection=sys.argv[1:])
    sys.exit(not dg.execute_job(dg.reconstructable(job), instance, reexecution_options=options).success)
