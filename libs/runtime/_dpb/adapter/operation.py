"""One difference between the warehouse and the contract, with the way to remove it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from .catalog import Relation

Kind = Literal["revoke", "grant", "mask", "column", "view", "copy", "schema", "conflict"]


@dataclass(frozen=True)
class Difference:
    kind: Kind
    target: str
    text: str


@dataclass(frozen=True)
class Operation(Difference):
    apply: Callable[[], object]
    locks: Sequence[Relation] = ()
    """What readers cannot use from when it is applied until the transaction ends."""
