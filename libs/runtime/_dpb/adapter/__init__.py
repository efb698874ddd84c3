"""What a warehouse's adapter consists of. Each part has defaults in standard SQL, and an adapter overrides the rest."""

from ..errors import ConnectionLost, LockTimeout, UsageError, WarehouseError
from .catalog import Catalog, ColumnType, Name, Relation, Schema
from .client import Client, Value
from .copies import Copies, CopyJob, Version
from .operation import Difference, Operation
from .roles import Access, Right, Roles
from .views import View, ViewRecord, Views
from .warehouse import Capabilities, Warehouse

__all__ = [
    "Access",
    "Capabilities",
    "Catalog",
    "Client",
    "ColumnType",
    "ConnectionLost",
    "Copies",
    "CopyJob",
    "Difference",
    "LockTimeout",
    "Name",
    "Operation",
    "Relation",
    "Right",
    "Roles",
    "Schema",
    "UsageError",
    "Value",
    "Version",
    "View",
    "ViewRecord",
    "Views",
    "Warehouse",
    "WarehouseError",
]
