"""Reads the comments by which the first release marked its objects. A stamp is also how a user hands an object over.

A stamp has a line that names the product, a line of JSON, and then any comment that was there before.
"""

import json
from dataclasses import dataclass
from typing import Any

PREFIX = "Managed by datapatchbay for "


@dataclass(frozen=True)
class Stamp:
    folder: str
    details: dict[str, Any]
    earlier_comment: str | None


def stamp_of(folder: str) -> str:
    return f"{PREFIX}{folder}."


def read_stamp(comment: str | None) -> Stamp | None:
    title, details, earlier = [*(comment or "").split("\n", 2), "", ""][:3]
    if not (title.startswith(PREFIX) and title.endswith(".")):
        return None
    try:
        parsed = json.loads(details)
    except ValueError:
        parsed = None
    return Stamp(title[len(PREFIX) : -1], parsed if isinstance(parsed, dict) else {}, earlier or None)
