"""Stops a step that takes too long, where the orchestrator cannot."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import RunError


class _Expired(BaseException):
    """No `except Exception` in build code swallows it."""


def _expire(*_: object) -> None:
    raise _Expired


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    if seconds is None:
        yield
        return
    error = RunError(f"it took longer than run.timeout allows ({seconds:g} s)")
    start = time.monotonic()
    try:
        with _alarm(seconds):
            yield
    except _Expired:
        raise error from None
    except Exception:
        # A driver reports the interruption as an error of its own.
        if time.monotonic() - start >= seconds:
            raise error from None
        raise
    if time.monotonic() - start >= seconds:
        raise error


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Without signals, the step is failed only once it ends."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGALRM, _expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
