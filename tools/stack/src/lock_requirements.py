"""Pins the dependencies of every environment, so that no new release can break a test.

Run it after a change in requirements/. It keeps the versions that still fit, unless it is given --upgrade.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from create_environment import EXCLUDED, REQUIREMENTS, constraints_of, run, uv_program

OLDEST_PYTHON = "3.11"
OPTIONS = [
    *("--quiet", "--no-annotate", "--universal"),
    *("--python-version", OLDEST_PYTHON),
    *("--excludes", EXCLUDED),
    *("--custom-compile-command", "python3 tools/stack/src/lock_requirements.py"),
]

with TemporaryDirectory() as home:
    uv = uv_program(Path(home))
    for pins in sorted(set(REQUIREMENTS.glob("*.txt")) - {EXCLUDED}):
        run(uv, "pip", "compile", pins, "--output-file", constraints_of(pins), *OPTIONS, *sys.argv[1:])
