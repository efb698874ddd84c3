from .definitions import dagster_definitions, dagster_monitor

__all__ = ["dagster_definitions", "dagster_monitor"]
