"""Observes the warehouse's schemas, tables and views."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..contract import Table
from .client import Client


class Name(NamedTuple):
    """Of a relation, or with only its first part, of a schema."""

    schema: str
    name: str = ""

    def __str__(self) -> str:
        return ".".join(part for part in self if part)


@dataclass(frozen=True)
class ColumnType:
    name: str
    """As the catalog spells it."""
    base: str = ""
    """Without its length or precision. A contract that declares only this admits any."""
    collation: str | None = None

    def __str__(self) -> str:
        return f"{self.name} COLLATE {self.collation}" if self.collation else self.name


@dataclass(frozen=True)
class Schema:
    is_owned: bool = True
    """Whether the login has the rights of its owner."""


@dataclass(frozen=True)
class Relation:
    name: Name
    kind: Literal["table", "view", "other"]
    columns: Mapping[str, ColumnType]
    identity: str = ""
    """Differs once a view that read this relation has to be written again."""
    definition: str = ""
    """Of a view, in any form that changes when the view is replaced."""
    is_owned: bool = True
    comment: str | None = None
    column_comments: Mapping[str, str] = field(default_factory=dict)


class Catalog(ABC):
    def __init__(self, client: Client) -> None:
        self.client = client
        self._spellings: dict[tuple[str, str], str] = {}

    def learn_spellings(self, tables: Iterable[Table]) -> None:
        for table in tables:
            self._spellings[table.name.lower(), ""] = table.name
            self._spellings.update({(table.name.lower(), each.name.lower()): each.name for each in table.columns})

    def spelled(self, table: str, column: str = "") -> str:
        """Where names ignore their case, a table or column is to be listed as the contract spells it."""
        return self._spellings.get((table.lower(), column.lower()), column or table)

    @abstractmethod
    def schemas(self, names: Collection[str]) -> dict[str, Schema]:
        """Those of these names that exist."""

    @abstractmethod
    def relations(self, schemas: Collection[str], name: str | None = None) -> dict[Name, Relation]:
        """All in these schemas, or only those of one name."""

    @abstractmethod
    def resolve_types(self, declared: Sequence[str]) -> list[ColumnType]:
        """The types of a contract, as a column of each would be listed."""

    def drop(self, relation: Relation) -> None:
        """Never cascades."""
        self.client.run(f"DROP {'VIEW' if relation.kind == 'view' else 'TABLE'} {self.client.quote(*relation.name)}")

    def relation(self, name: Name) -> Relation | None:
        return self.relations([name.schema], name.name).get(name)

    def hides(self, table: Name) -> bool:
        """Whether a table exists that is not listed, because the login has no right on it."""
        return False

    def login(self) -> str:
        return str(self.client.value("SELECT current_user"))

    def comments(self, prefix: str) -> dict[Name, str]:
        """The comments that begin so, on what the login owns."""
        return {}

    def dependents(self, relation: Name) -> list[str]:
        """What would keep the relation from being dropped."""
        return []

    def dependents_outside(self, schemas: Collection[str]) -> list[str]:
        """What would go, in other schemas, if these were dropped with all that depends on them."""
        return []

    def is_empty(self, schema: str) -> bool:
        return not self.relations([schema])

    def objections(self, schemas: Collection[str]) -> list[str]:
        """Why the warehouse cannot have schemas of these names."""
        return []
