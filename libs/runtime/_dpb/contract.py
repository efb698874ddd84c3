"""What a product's files say. A pipeline states one `Product`, and the run-time makes the warehouse match it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class NotNull:
    severity: Severity = "error"


@dataclass(frozen=True)
class Unique:
    severity: Severity = "error"


@dataclass(frozen=True)
class AcceptedValues:
    values: Sequence[str]
    severity: Severity = "error"


@dataclass(frozen=True)
class PrimaryKey:
    columns: Sequence[str]
    severity: Severity = "error"


@dataclass(frozen=True)
class RowCount:
    min: int | None = None
    max: int | None = None
    severity: Severity = "error"


@dataclass(frozen=True)
class Sql:
    """Holds when the query selects no row."""

    query: str
    severity: Severity = "error"
    compiled_as: str | None = None
    """Set where the query is a template. The build then records its SQL under this name."""


ColumnRule = NotNull | Unique | AcceptedValues
TableRule = PrimaryKey | RowCount | Sql


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    _: KW_ONLY
    pii: bool = False
    rules: Sequence[ColumnRule] = ()
    description: str | None = None
    deprecated: str | None = None
    replaced_by: str | None = None


@dataclass(frozen=True)
class Table:
    name: str
    _: KW_ONLY
    columns: Sequence[Column]
    rules: Sequence[TableRule] = ()
    severity: Severity | Literal["none"] = "error"
    """What it counts as when the built columns differ from the declared ones."""
    indexes: Sequence[Sequence[str]] = ()
    freshness_column: str | None = None
    description: str | None = None
    deprecated: str | None = None
    replaced_by: str | None = None

    @property
    def key(self) -> tuple[str, ...]:
        """The columns that are known to identify a published row, or none."""
        keys = (rule.columns for rule in self.rules if isinstance(rule, PrimaryKey) and rule.severity == "error")
        return tuple(next(keys, ()))

    @property
    def pii(self) -> frozenset[str]:
        return frozenset(column.name for column in self.columns if column.pii)


@dataclass(frozen=True)
class Port:
    """An output port. Its name is also the name of the schema that holds its views."""

    name: str
    _: KW_ONLY
    tables: Sequence[Table] = ()
    readers: Sequence[str] = ()
    pii_readers: Sequence[str] = ()
    freshness: str | None = None
    freshness_minutes: float | None = None
    description: str | None = None


@dataclass(frozen=True, kw_only=True)
class Product:
    folder: str
    warehouse: str
    role: str | None
    private_schema: str
    published_schema: str
    publish: Literal["audited", "direct"] = "audited"
    state_schema: str | None = None
    private_tables: Sequence[Table] = ()
    ports: Sequence[Port] = ()
    sandbox: str | None = None

    @property
    def outputs(self) -> list[tuple[Port, Table]]:
        return [(port, table) for port in self.ports for table in port.tables]

    @property
    def tables(self) -> dict[str, Table]:
        return {table.name: table for table in [*self.private_tables, *(table for _, table in self.outputs)]}

    def port(self, name: str) -> Port | None:
        return next((port for port in self.ports if port.name == name), None)
