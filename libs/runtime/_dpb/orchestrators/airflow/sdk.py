"""What is needed of Airflow, from wherever the installed version keeps it."""
# mypy: disable-error-code="import-not-found, no-redef, attr-defined"

from airflow import __version__

VERSION = tuple(int(part) for part in __version__.split(".")[:2])
if VERSION < (3, 1):
    raise ImportError(f"the pipelines of datapatchbay need Airflow 3.1 or later, and this is {__version__}")

if VERSION >= (3, 2):
    from airflow.sdk import AssetOrTimeSchedule, CronTriggerTimetable
    from airflow.sdk.exceptions import AirflowFailException, AirflowRescheduleException, TaskDeferred
else:
    from airflow.exceptions import AirflowFailException, AirflowRescheduleException, TaskDeferred
    from airflow.timetables.assets import AssetOrTimeSchedule
    from airflow.timetables.trigger import CronTriggerTimetable

from airflow.sdk import DAG, Asset, AssetAll, BaseHook, BaseOperator, Context, Param, literal  # noqa: E402

__all__ = [
    "DAG",
    "AirflowFailException",
    "AirflowRescheduleException",
    "Asset",
    "AssetAll",
    "AssetOrTimeSchedule",
    "BaseHook",
    "BaseOperator",
    "Context",
    "CronTriggerTimetable",
    "Param",
    "TaskDeferred",
    "literal",
]
