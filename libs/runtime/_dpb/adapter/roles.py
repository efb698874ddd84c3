"""Who may read what. The defaults are those of a warehouse without roles."""

from collections.abc import Collection, Set
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import NamedTuple

from ..contract import Product
from .catalog import Name
from .client import Client
from .operation import Operation


class Right(NamedTuple):
    """To use a schema, or to select from a relation."""

    target: Name
    role: str


@dataclass(frozen=True)
class Access:
    guarded: Set[Name]
    """The schemas and relations on which nobody may hold a right that is not `allowed`."""
    allowed: Set[Right]
    offered: Set[Right]
    """The part of `allowed` that is given where it is missing."""
    product: Product | None = None
    """Its role keeps all that it has in the private schema. None where only the state is guarded."""


class Roles:
    def __init__(self, client: Client) -> None:
        self.client = client

    def missing(self, roles: Collection[str]) -> set[str]:
        return set()

    def revocations(self, access: Access) -> list[Operation]:
        """Asked again after they are applied. One that is still listed then fails the run."""
        return []

    def grants(self, access: Access) -> list[Operation]:
        return []

    def check_product_role(self, role: str) -> None:
        """Warns of a role that is missing, and raises for one that the login cannot use."""

    def hand_over(self, schema: str, role: str, is_ours: bool) -> None:
        """Gives the private schema to the role. One that is not `is_ours` is given only by its owner."""

    def share(self, schema: str, role: str) -> None:
        """Lets the role read what a build wrote to the private schema with the platform's login."""

    def acting_as(self, role: str | None) -> AbstractContextManager[None]:
        """Within a transaction or snapshot, runs users' SQL with the rights of this role, if it exists."""
        return nullcontext()
