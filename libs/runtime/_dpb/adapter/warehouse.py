"""A warehouse's adapter: what it can do, how to reach it, and its parts."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, ClassVar

from .catalog import Catalog
from .client import Client
from .copies import Copies
from .roles import Roles
from .views import Views


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    roles: bool = False
    access_is_a_file: bool = False
    """The run-time cannot change rights. It only checks that those in force are the contract's."""
    single_process: bool = False
    """Only one process at a time may be connected."""
    transactions: bool = True
    """Whether a product's tables are published all at once, and its state with them."""
    primary_keys: bool = True
    schema_comments: bool = False
    tracks_dependents: bool = False
    """A view then keeps the order of its columns, and one that others depend on is set aside to change."""
    masks_follow_state: bool = False
    """Whether a mask reads its `ViewRecord`, so that readers change without a lock."""
    folds_names: bool = False
    """Names ignore their letter case, even in quotes."""
    max_name_bytes: int = 255
    turn_seconds: int = 30
    """How long a run keeps its turn without renewing it. A renewal must take a small part of this."""


class Warehouse(ABC):
    name: ClassVar[str]
    capabilities: ClassVar[Capabilities]
    url_form: ClassVar[str]
    drivers: ClassVar[tuple[str, ...]]
    """The top-level modules of its DB-API drivers."""

    client: Client
    catalog: Catalog
    copies: Copies
    views: Views
    roles: Roles

    @abstractmethod
    def __init__(self, connection: Any) -> None:  # noqa: ANN401
        """Sets the parts. It sends nothing, and never closes the connection."""

    @classmethod
    @abstractmethod
    def connect(cls, url: str, create: bool = True) -> Any:  # noqa: ANN401
        """Opens a DB-API connection. Raises `UsageError` for the URL of another kind of warehouse.

        Without `create`, a database that connecting would create is read as an empty one.
        """

    @staticmethod
    def dbt_variables(connection: Any, role: str | None) -> dict[str, str]:  # noqa: ANN401
        """The environment variables by which the generated dbt profile reaches the same warehouse."""
        return {}

    @staticmethod
    def require_dbt_can_take_role(connect: Callable[[], AbstractContextManager[Any]], role: str) -> None:
        """Raises `UsageError` where dbt cannot safely take the role on such a connection."""
        return

    @classmethod
    def fold(cls, name: str) -> str:
        return name.lower() if cls.capabilities.folds_names else name
