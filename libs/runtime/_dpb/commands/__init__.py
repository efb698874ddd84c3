"""The operator's command. It exits as `dpb` does: 0 when all is well, 1 on problems, 2 when it could not work."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timezone

from ..errors import RunError
from ..execution import stop_on_sigterm
from ..logs import hide, log_to_stderr, passwords
from .arguments import parser
from .report import Report


def main(words: Sequence[str]) -> int:
    log_to_stderr()
    secrets = passwords()
    try:
        given = parser().parse_args(words)
        with stop_on_sigterm(), _stdout_to_stderr():
            report: Report = given.command(given)
    except RunError as error:
        text = hide(secrets, str(error))
        if "--json" in words:
            print(json.dumps({"ok": False, "error": text}))
        else:
            print(f"error: {text}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("stopped", file=sys.stderr)
        return 130
    print(
        json.dumps({"ok": report.ok, **report.data}, indent=2, default=_iso) if given.json else "\n".join(report.lines)
    )
    return 0 if report.ok else 1


def _iso(time: datetime) -> str:
    return (time.astimezone(timezone.utc) if time.tzinfo else time.replace(tzinfo=timezone.utc)).isoformat()


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Build code and its child processes may print, and the standard output is for the report alone."""
    original = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(original, 1)
        os.close(original)
