"""Starts programs that cannot outlive their step."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

# Leads a process group, and kills it when its input ends. The system ends that input however the step's process ends.
GUARD = """
import os, signal, subprocess, sys, threading

def kill_group_with_parent():
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)

threading.Thread(target=kill_group_with_parent, daemon=True).start()
try:
    status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL)
except OSError as error:
    sys.exit(f"could not start {sys.argv[1]}: {error.strerror}")
os._exit(status if status >= 0 else 128 - status)
"""


@contextmanager
def child_process(command: Sequence[str], *, cwd: Path, env: Mapping[str, str]) -> Iterator["subprocess.Popen[str]"]:
    """The program's output and errors come as text on `stdout`. Once the block ends, it has a `returncode`."""
    has_groups = sys.platform != "win32"
    with subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", GUARD, *command] if has_groups else command,
        cwd=cwd,
        env=env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            yield process
            process.wait()
        finally:
            if has_groups:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            else:
                process.kill()
