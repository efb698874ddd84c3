"""Works out from the recorded steps whether a run is over."""

from datetime import datetime

from .pipeline import RestorePorts
from .results import Outcome, RunSummary
from .run import Run


def outcome_of(run: Run, recorded: RunSummary | None) -> Outcome | None:
    """None while a step is running, or can still start."""
    records = {step.id: step for step in recorded.steps} if recorded else {}
    steps = [step for step in run.pipeline.steps if run.only is None or step.id in run.only]
    ended: dict[str, datetime] = {}
    stopped: set[str] = set()
    for step in steps:
        record = records.get(step.id)
        if stopped.intersection(step.after) and not isinstance(step, RestorePorts):
            stopped.add(step.id)
            continue
        # When a task is cleared, what comes after it has a record of an earlier attempt.
        if not (record and record.ended_at) or any(
            ended.get(each, record.ended_at) > record.ended_at for each in step.after
        ):
            return None
        ended[step.id] = record.ended_at
        if record.outcome != "succeeded":
            stopped.add(step.id)
    return "failed" if stopped else "succeeded"
