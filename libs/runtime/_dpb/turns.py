"""Keeps a product to one run at a time. The turn is a lease in the warehouse, which a run that dies stops renewing."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .checkout import commit_of
from .connections import is_single_process
from .errors import RunError, log
from .run import Run
from .session import Session

QUEUE_SECONDS = 15 * 60
"""How long an orchestrator may leave a run's next step in its queue before another run goes first."""

IsOver = Callable[[str], bool]
"""Whether the orchestrator knows that the run of this id has ended."""


def take_turn(run: Run, is_over: IsOver) -> str | None:
    """Returns the id of the run that has the turn instead, if any."""
    if run.pipeline.scripts:
        return None
    with run.connections.session(run.id) as session:
        other = renew(run, session)
        if other and is_over(other):
            session.runs.end_run(other, "died")
            return renew(run, session)
        return other


def wait_for_turn(run: Run, is_over: IsOver = lambda _: False) -> None:
    announced = None
    while other := take_turn(run, is_over):
        if other != announced:
            log.info("Waiting for the run %s to end", announced := other)
        time.sleep(1)


def _lease(session: Session) -> int:
    return session.warehouse.capabilities.turn_seconds


def renew(run: Run, session: Session, seconds: float | None = None) -> str | None:
    return session.runs.take_turn(run.id, seconds or _lease(session), commit_of(run.pipeline.root))


def keep_until_next_step(run: Run, session: Session) -> None:
    settings = run.pipeline.settings
    delay = settings.retry_delay_seconds if settings.retries else 0
    renew(run, session, delay + (QUEUE_SECONDS if run.is_queued else _lease(session)))


@contextmanager
def renewing(run: Run) -> Iterator[None]:
    if is_single_process(run.pipeline):
        # No other run can connect to take the turn until the step has ended.
        yield
        return
    ended = threading.Event()

    def beat(session: Session) -> None:
        try:
            while not ended.wait(_lease(session) / 6):
                if other := renew(run, session):
                    log.warning("The run %s has taken over from this one", other)
                    return
        except RunError as error:
            log.warning("Could not renew this run's turn: %s", error)

    # Opened here, because an orchestrator may not hand out connections to other threads.
    with run.connections.session(run.id) as session:
        thread = threading.Thread(target=beat, args=[session], daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join(_lease(session))
