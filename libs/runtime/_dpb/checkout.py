"""What is known of the deployed repo."""

import subprocess
from functools import cache
from pathlib import Path


@cache
def commit_of(root: Path) -> str | None:
    """None where the repo was shipped without its history, or git is missing."""
    try:
        found = subprocess.run(["git", "rev-parse", "--verify", "HEAD"], cwd=root, capture_output=True, text=True)
    except OSError:
        return None
    return found.stdout.strip() or None
