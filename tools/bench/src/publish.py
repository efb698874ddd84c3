"""Measures what publishing costs on Postgres, beside the first release's SQL and plain dbt. Prints JSON.

Usage: publish.py URL ROWS, with {role} for the login, in the folder that publish-rows.ts has prepared.
"""

import json
import runpy
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from importlib import import_module
from pathlib import Path
from types import ModuleType

import psycopg2

URL, ROWS = sys.argv[1], int(sys.argv[2])
Cost = dict[str, float]


def runtime(contract: str, module: str) -> ModuleType:
    package = runpy.run_path(f"{contract}/generated/_dpb/load.py")["load"]()
    return import_module(f"{package.__name__}.{module}")


def query(role: str, sql: str) -> list[tuple[object, ...]]:
    with closing(psycopg2.connect(URL.format(role=role))) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else []


def cost(work: Callable[[], object], view: str | None = None) -> Cost:
    """Starts after a checkpoint, so that each measurement pays alike for the pages that it touches first."""
    query("postgres", "VACUUM")
    query("postgres", "CHECKPOINT")
    done, waits = threading.Event(), [0.0]

    def read() -> None:
        with closing(psycopg2.connect(URL.format(role="analyst"))) as connection:
            connection.autocommit = True
            while not done.wait(0.02):
                began = time.perf_counter()
                # It takes the locks of any query, and reads no row.
                connection.cursor().execute(f"SELECT id FROM {view} LIMIT 0")
                waits.append(time.perf_counter() - began)

    reader = threading.Thread(target=read if view else None)
    [(before,)] = query("postgres", "SELECT pg_current_wal_insert_lsn()")
    reader.start()
    start = time.perf_counter()
    try:
        work()
    finally:
        seconds = time.perf_counter() - start
        done.set()
        reader.join()
    [(wal,)] = query("postgres", f"SELECT (pg_current_wal_insert_lsn() - '{before}')::float")
    return {"seconds": seconds, "megabytes": float(str(wal)) / 1e6, "wait": max(waits)}


def dbt(model: str, *flags: str, **variables: object) -> None:
    command = [Path(sys.executable).with_name("dbt"), "run", "-q", "--profiles-dir=.", "--vars", json.dumps(variables)]
    subprocess.run([*command, "--select", model, *flags], check=True, stdout=sys.stderr)


def publish_now(contract: str) -> Cost:
    product = runtime(contract, "deployment").load_pipeline("sa_now").product
    with closing(psycopg2.connect(URL.format(role="platform"))) as connection:
        session = runtime(contract, "session").Session(product, connection)
        session.apply_access()
        session.audit("orders")
        copies, proving = session.warehouse.copies, []
        version = copies.version

        def timed_version(relation: object) -> object:
            start = time.perf_counter()
            found = version(relation)
            proving.append(time.perf_counter() - start)
            return found

        copies.version = timed_version
        measured = cost(session.publish, "sa_now.orders" if session.published_ports() else None)
        return {**measured, "proof": sum(proving)}


def publish_then(contract: str) -> Cost:
    scripts = runpy.run_path(f"{contract}/generated/sa_then.py")["SCRIPTS"]
    run_sql = runtime(contract, "run_sql").run_sql
    with closing(psycopg2.connect(URL.format(role="platform"))) as connection:
        run_sql(connection, scripts["apply_access"])
        [(view,)] = query("platform", "SELECT to_regclass('sa_then.orders')::text")
        return cost(lambda: run_sql(connection, scripts["publish_outputs"]), view and str(view))


def scenario(*flags: str, contract: str = "plain", rows: int = ROWS, salt: int = 0) -> dict[str, Cost]:
    model = cost(lambda: dbt("now", *flags, rows=rows, salt=salt))
    dbt("then", *flags, rows=rows, salt=salt)
    return {"dbt": model, "now": publish_now(contract), "then": publish_then(contract)}


scenario()
MORE = ROWS + ROWS // 1000
print(
    json.dumps(
        {
            "incremental": scenario(rows=MORE),
            "same": scenario("--full-refresh", rows=MORE),
            "other": scenario("--full-refresh", rows=MORE, salt=1),
            "column": scenario("--full-refresh", contract="extra", rows=MORE, salt=1),
            "keyless": scenario("--full-refresh", contract="keyless", rows=MORE, salt=2),
        }
    )
)
