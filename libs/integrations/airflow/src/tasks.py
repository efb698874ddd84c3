"""Turns steps into tasks. SQL and parameters stay in closures, because Airflow renders arguments with Jinja."""

from collections.abc import Callable
from contextlib import closing

from airflow.sdk import BaseHook, BaseOperator, get_current_context, task

from .steps import Product, Script


def place(operator: BaseOperator, after: list[str]) -> None:
    operator.set_upstream([operator.dag.get_task(task_id) for task_id in after])


def sql_task(product: Product, task_id: str, script: Script, after: list[str], **options: object) -> None:
    @task(task_id=task_id, **options)
    def run() -> None:
        product.run_script(lambda: closing(BaseHook.get_hook(product.connection).get_conn()), script)

    place(run().operator, after)


def build_task(
    product: Product, task_id: str, function: Callable[..., None], arguments: dict[str, object], after: list[str]
) -> None:
    @task(task_id=task_id)
    def run() -> None:
        product.build(function, arguments, get_current_context()["params"]["full_refresh"])

    place(run().operator, after)
