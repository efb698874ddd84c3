"""What the warehouse holds of one product, at one moment."""

import hashlib
from collections.abc import Iterator

from ..adapter import Name, Relation, ViewRecord
from ..state.records import (
    CopyRecord,
    Holds,
    Record,
    SchemaRecord,
    delete_record,
    load_records,
    record_of,
    save_record,
)
from ..state.store import Store
from .stamps import PREFIX, Stamp, read_stamp


def fingerprint(view: Relation, source: Relation) -> str:
    """Changes when a view is replaced, or when the name of its source passes to another table. Stamps hold it too."""
    return hashlib.sha256((view.definition + source.identity).encode()).hexdigest()[:16]


class Observed:
    """Reading it changes nothing. Use it within a transaction."""

    def __init__(self, store: Store) -> None:
        self.store, self.product, self.warehouse = store, store.product, store.warehouse
        catalog, folder = self.warehouse.catalog, self.product.folder

        self.declared: dict[str, Holds] = {self.product.private_schema: "private"}
        self.declared[self.product.published_schema] = "copies"
        self.declared.update((port.name, "port") for port in self.product.ports)

        self.records, claims = load_records(store)
        stamps = {name: stamp for name, text in catalog.comments(PREFIX).items() if (stamp := read_stamp(text))}
        if self.product.sandbox:
            # Production's stamps name the same folder. A sandbox that adopted them would drop production's ports.
            stamps = {name: stamp for name, stamp in stamps.items() if name.schema in self.declared}
        self.stamps = {name: stamp for name, stamp in stamps.items() if stamp.folder == folder}
        names = {*self.declared, *(name.schema for name in [*self.records, *self.stamps])}
        self.schemas = catalog.schemas(names)

        claims.update((name.schema, s.folder) for name, s in stamps.items() if not name.name and s.folder != folder)
        self.claimed = {schema: other for schema, other in claims.items() if schema in self.schemas}
        """The schemas that belong to another product, and that product."""
        self.schemas = {name: schema for name, schema in self.schemas.items() if name not in self.claimed}
        self.relations = catalog.relations(self.schemas)

        # Where the catalog cannot search all comments, a stamp still hands over what is in the product's schemas.
        for name, relation in self.relations.items():
            if relation.is_owned and (stamp := read_stamp(relation.comment)) and stamp.folder == folder:
                self.stamps[name] = stamp

        self.unsaved: set[Name] = set()
        for name, stamp in sorted(self.stamps.items()):
            self._adopt(name, stamp)

    def _adopt(self, name: Name, stamp: Stamp) -> None:
        if name in self.records or name.schema not in self.schemas:
            return
        relation = self.relations.get(name)
        if name.name and (relation is None or relation.kind == "other"):
            return
        record = record_of(
            "schema" if relation is None else "view" if relation.kind == "view" else "copy", stamp.details
        )
        if isinstance(record, ViewRecord) and record.source:
            record = record_of("view", {**stamp.details, "source": self.warehouse.fold(record.source)})
        self.records[name] = record
        self.unsaved.add(name)
        if Name(name.schema) not in self.records:
            # Where schemas take comments, one without a stamp was made by someone else.
            holds: Holds = "port" if isinstance(record, ViewRecord) else "copies"
            self.records[Name(name.schema)] = SchemaRecord(holds, self.warehouse.capabilities.schema_comments)
            self.unsaved.add(Name(name.schema))

    def holds(self, schema: str) -> Holds:
        record = self.records.get(Name(schema))
        return self.declared.get(schema) or (record.holds if isinstance(record, SchemaRecord) else "port")

    def views(self) -> Iterator[tuple[Relation, ViewRecord]]:
        for name, record in sorted(self.records.items()):
            if isinstance(record, ViewRecord) and self.is_ours(name):
                yield self.relations[name], record

    def copies(self) -> Iterator[Relation]:
        for name, record in sorted(self.records.items()):
            if isinstance(record, CopyRecord) and self.is_ours(name):
                yield self.relations[name]

    def is_ours(self, name: Name) -> bool:
        relation, record = self.relations.get(name), self.records.get(name)
        if relation is None or record is None:
            return False
        return relation.is_owned and relation.kind == ("view" if isinstance(record, ViewRecord) else "table")

    def view_record(self, name: Name) -> ViewRecord:
        """It outlives a view that a build has dropped."""
        record = self.records.get(name)
        return record if isinstance(record, ViewRecord) else ViewRecord()

    def source_of(self, view: Name) -> Relation | None:
        return self.relations.get(Name(self.view_record(view).source or "", view.name))

    def built(self, table: str) -> Relation | None:
        return self.relations.get(Name(self.product.private_schema, table))

    def is_declared(self, view: Name) -> bool:
        return any(view == (port.name, table.name) for port, table in self.product.outputs)

    def save(self, name: Name, record: Record) -> None:
        if self.records.get(name) != record or name in self.unsaved:
            save_record(self.store, name, record)
            self.records[name] = record
            self.unsaved.discard(name)

    def forget(self, name: Name) -> None:
        delete_record(self.store, name)
        self.records.pop(name, None)
        self.relations.pop(name, None)

    def refresh(self, name: Name) -> Relation:
        """After the relation was written."""
        relation = self.warehouse.catalog.relation(name)
        assert relation
        self.relations[name] = relation
        return relation
