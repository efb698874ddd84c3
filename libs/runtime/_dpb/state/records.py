"""Which schemas, copies and views belong to a product. The run-time replaces or removes nothing else."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from ..adapter import Name, ViewRecord
from .store import Store

Holds = Literal["private", "copies", "port"]


@dataclass(frozen=True)
class SchemaRecord:
    holds: Holds = "port"
    adopted: bool = False
    """Someone made it beforehand, so it is never dropped."""


@dataclass(frozen=True)
class CopyRecord:
    progress: Mapping[str, Any] | None = None


Record = SchemaRecord | CopyRecord | ViewRecord
KINDS: dict[str, type[Record]] = {"schema": SchemaRecord, "copy": CopyRecord, "view": ViewRecord}


def record_of(kind: str, details: Mapping[str, Any]) -> Record:
    known = {field.name for field in fields(KINDS[kind])}
    values: dict[str, Any] = {key: tuple(each) if isinstance(each, list) else each for key, each in details.items()}
    return KINDS[kind](**{key: value for key, value in values.items() if key in known})


def load_records(store: Store) -> tuple[dict[Name, Record], dict[str, str]]:
    """The product's records, and the folder to which each schema of another product belongs."""
    folder = store.product.folder
    where = f"WHERE product = {store.client.literal(folder)} OR name = ''"
    records, claims = {}, {}
    for product, schema, name, kind, details in store.select(
        "objects", "product, schema_name, name, kind, details", where
    ):
        if product == folder:
            records[Name(schema, name)] = record_of(kind, json.loads(details))
        else:
            claims[schema] = product
    return records, claims


def recorded_views(store: Store) -> list[tuple[str, Name]]:
    """The folder and the view, for all products."""
    rows = store.select("objects", "product, schema_name, name", "WHERE kind = 'view'")
    return [(folder, Name(schema, name)) for folder, schema, name in rows]


def save_record(store: Store, name: Name, record: Record) -> None:
    kind = next(kind for kind, record_type in KINDS.items() if isinstance(record, record_type))
    store.put("objects", {"schema_name": name.schema, "name": name.name}, kind=kind, details=json.dumps(asdict(record)))


def delete_record(store: Store, name: Name) -> None:
    store.delete("objects", store.where(schema_name=name.schema, name=name.name))
