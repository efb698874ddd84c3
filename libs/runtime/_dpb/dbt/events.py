"""Reads dbt's JSON log."""

import json
import logging
import re
from dataclasses import dataclass

LEVELS = {"debug": logging.DEBUG, "warn": logging.WARNING, "error": logging.ERROR}
# At debug level, adapters repeat the warehouse's errors in events of many kinds.
SAFE_DEBUG_EVENTS = ("NodeStart", "NodeCompiling", "NodeExecuting", "SQLQuery", "SQLQueryStatus", "NodeFinished")
WAREHOUSE_ERROR = re.compile(r"((?:Database|Runtime) Error in test [^\n]*)\n.*", re.DOTALL)
CONSTRAINT_DETAIL = re.compile(r"\n\s*DETAIL:.*", re.DOTALL)


@dataclass(frozen=True)
class Event:
    name: str
    time: str
    level: int
    message: str


def without_rows(message: str) -> str:
    """The warehouse's error on a test may quote a value of a row, and that on a model's constraint the whole row."""
    message = CONSTRAINT_DETAIL.sub("", message)
    return WAREHOUSE_ERROR.sub(r"\1\n  Its text may quote a row; to see it, run the test's compiled SQL", message)


def read_event(line: str) -> Event | None:
    """None for an event that says nothing, or must not be written down."""
    try:
        entry = json.loads(line)
        info = entry["info"]
        event = Event(
            info["name"], info["ts"], LEVELS.get(info["level"], logging.INFO), without_rows(info["msg"].strip())
        )
        is_of_test = entry.get("data", {}).get("node_info", {}).get("resource_type") == "test"
    except (ValueError, KeyError, TypeError):
        return Event("", "", logging.INFO, line.rstrip()) if line.strip() else None
    is_unsafe = is_of_test and event.level == logging.DEBUG and event.name not in SAFE_DEBUG_EVENTS
    return event if event.message and not is_unsafe else None
