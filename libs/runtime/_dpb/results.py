"""What a run finds and does, as the state schema stores it and the orchestrators show it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from .contract import Severity

Outcome = Literal["running", "succeeded", "failed", "died"]


@dataclass(frozen=True)
class RuleResult:
    table: str
    rule: str
    """Its name in the log, such as `orders.id: not_null`."""
    kind: str
    column: str | None
    severity: Severity
    passed: bool
    count: int | None
    """None where the rule could not run."""
    message: str | None = None
    query: str | None = None
    """Selects what breaks the rule."""
    kept_in: str | None = None
    """The private table that holds some of those rows."""


@dataclass(frozen=True)
class Published:
    port: str
    table: str
    rows: int
    newest: datetime | None
    """The greatest value of the table's freshness column."""
    at: datetime


@dataclass(frozen=True)
class StepSummary:
    id: str
    outcome: Outcome
    started_at: datetime
    ended_at: datetime | None
    error: str | None


@dataclass(frozen=True)
class RunSummary:
    id: str
    outcome: Outcome
    started_at: datetime
    ended_at: datetime | None
    commit: str | None
    steps: list[StepSummary]
