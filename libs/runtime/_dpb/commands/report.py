from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Report:
    """What a command found or did."""

    ok: bool
    data: Mapping[str, object]
    """For `--json`."""
    lines: Sequence[str]
    """The same, for people."""
