"""Runs one step and records it, under any orchestrator."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from .connections import own_login
from .errors import BrokenRules, RunError, UsageError, log
from .logs import hide, passwords
from .pipeline import ApplyAccess, Audit, Build, RestorePorts, Step
from .progress import outcome_of
from .results import Outcome, Published, RuleResult
from .run import Run
from .scripts import run_script
from .session import Session
from .timeout import time_limit
from .turns import keep_until_next_step, renew, renewing


@dataclass(frozen=True)
class StepResult:
    rules: Sequence[RuleResult] = ()
    published: Sequence[Published] = ()


def can_retry(error: BaseException) -> bool:
    return not isinstance(error, BrokenRules | UsageError)


def run_step(
    run: Run,
    step: Step,
    will_resume: Callable[[BaseException], bool] = lambda _: False,
    *,
    limit_time: bool = True,
    launch: Callable[[], None] | None = None,
) -> StepResult:
    """For a run that has the turn. `will_resume` picks the errors that do not end it; `launch` replaces a build."""
    with (
        run.connections.exclusive(),
        nullcontext() if run.pipeline.scripts else _recorded(run, step, will_resume),
        time_limit(run.pipeline.settings.timeout_seconds if limit_time else None),
    ):
        if isinstance(step, Build):
            return _build(run, step, launch or (lambda: step.work(run)))
        if scripts := run.pipeline.scripts:
            with run.connections.connect(run.pipeline.connection) as connection:
                run_script(scripts, step, connection)
            return StepResult()
        return _audit(run, [step.table]) if isinstance(step, Audit) else _change_ports(run, step)


def _build(run: Run, step: Build, work: Callable[[], None]) -> StepResult:
    audited = step.tables if step.audits and not run.pipeline.scripts else []
    try:
        work()
    except BrokenRules as found:
        # The audit adds what the build's own tests do not tell: each rule's count, and the rows that break it.
        try:
            results = _audit(run, audited).rules
        except BrokenRules as broken:
            raise BrokenRules(*broken.errors, *found.errors, results=broken.results) from None
        raise BrokenRules(*found.errors, results=results) from None
    return _audit(run, audited)


def _audit(run: Run, tables: Sequence[str]) -> StepResult:
    if not tables:
        return StepResult()
    with run.connections.session(run.id) as session, _own_connection(run) as own:
        return StepResult(rules=session.audit_all(dict.fromkeys(tables, run.compiled), own))


def _change_ports(run: Run, step: Step) -> StepResult:
    with run.connections.session(run.id) as session:
        if isinstance(step, ApplyAccess):
            session.apply_access()
        elif isinstance(step, RestorePorts):
            session.restore_ports()
        else:
            _require_tested_builds(run, session)
            with _own_connection(run) as own:
                return StepResult(published=session.publish(own))
    return StepResult()


def _require_tested_builds(run: Run, session: Session) -> None:
    """A publish can repeat an audit, but not the tests of a build. A later run may have failed those."""
    for step in run.pipeline.steps:
        if isinstance(step, Build) and step.audits and (failed := session.runs.last_failed(step.id)):
            raise UsageError(f"{step.id} last ran in the run {failed}, and did not succeed; run it again to publish")


def _own_connection(run: Run) -> AbstractContextManager[Any]:
    return run.build_connection() if own_login(run.pipeline) else nullcontext()


@contextmanager
def _recorded(run: Run, step: Step, will_resume: Callable[[BaseException], bool]) -> Iterator[None]:
    with run.connections.session(run.id) as session:
        if other := renew(run, session):
            raise RunError(f"the run {other} has taken this run's turn; try again once it has ended")
        session.runs.start_step(run.id, step.id)
    try:
        with renewing(run):
            yield
    except BaseException as error:
        try:
            _record_end(run, step, None if will_resume(error) else "failed", error)
        except Exception as lost:
            log.warning("Could not record that %s has failed: %s", step.id, lost)
        raise
    _record_end(run, step, "succeeded")


def _record_end(run: Run, step: Step, outcome: Outcome | None, error: BaseException | None = None) -> None:
    """The step that ends last also ends the run, since no orchestrator has a place for that."""
    with run.connections.session(run.id) as session:
        # First, or it could reopen a run that a parallel step has just ended.
        keep_until_next_step(run, session)
        if outcome is None:
            return
        text = error and hide(passwords(), str(error) or type(error).__name__)
        session.runs.end_step(run.id, step.id, outcome, text or None)
        was_stopped = error is not None and not isinstance(error, Exception) and not run.is_queued
        ending = "failed" if was_stopped else outcome_of(run, session.runs.run(run.id))
        if ending:
            session.runs.end_run(run.id, ending)


@contextmanager
def stop_on_sigterm() -> Iterator[None]:
    """As an exception, a request to stop ends the step in good order."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
