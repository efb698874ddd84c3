"""Views that read their own record in the state, so that masks and columns follow each reader's snapshot."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ...adapter import ColumnType, Name, Relation, View, Views
from ...errors import WarehouseError
from .client import PostgresClient

# A view's reader needs the right to execute these, but none on their schema.
# `refuse` is not parallel safe, because a parallel plan would call it ahead of time, needed or not.
FUNCTIONS = """
CREATE FUNCTION {schema}.require_shape(is_seen boolean, view_name text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
  IF is_seen THEN RETURN true; END IF;
  RAISE serialization_failure USING HINT = 'Retry the transaction.',
    MESSAGE = pg_catalog.format('%s has changed since this transaction began; retry it', view_name);
END $$;

CREATE FUNCTION {schema}.refuse(reason text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RAISE object_not_in_prerequisite_state USING MESSAGE = reason;
END $$;

GRANT EXECUTE ON FUNCTION {schema}.require_shape, {schema}.refuse TO PUBLIC"""


def _shapes(view: View) -> list[str | None]:
    """Those of the snapshots that have rows for this view."""
    return [view.record.shape, *([view.record.earlier_shape] if view.record.earlier_copy else [])]


class PostgresViews(Views):
    client: PostgresClient

    def set_up(self, records: Name) -> None:
        self.client.run(FUNCTIONS.format(schema=self.client.quote(records.schema)))

    def lock(self, relations: Sequence[Relation], seconds: float | None = None) -> None:
        self.client.keep_readers_out(relations, seconds)

    def null(self, column_type: ColumnType, where: str = "false") -> str:
        """A query without rows, because casting NULL to a domain that forbids it is an error."""
        return f"(SELECT NULL::{column_type} WHERE {where})"

    def _record(self, view: View, records: Name) -> str:
        schema, name = map(self.client.literal, view.name)
        where = f"WHERE (o.product, o.schema_name, o.name) = ({self.client.literal(view.product)}, {schema}, {name})"
        return f"(SELECT o.details::jsonb FROM {self.client.quote(*records)} o {where})"

    def may_see(self, view: View, column: str, records: Name) -> str:
        record = self._record(view, records)
        if None in _shapes(view):
            # A snapshot from before the view was adopted has rows that fit, but no record.
            record = f"coalesce({record}, {self.client.literal(json.dumps({'pii_readers': view.record.pii_readers}))})"
        # USAGE, since MEMBER would unmask for NOINHERIT members. Through pg_roles, since a role may not exist.
        return f"""(
          SELECT coalesce(record->'unmasked' ? {self.client.literal(column)}, false) OR EXISTS (
            SELECT FROM jsonb_array_elements_text(record->'pii_readers') AS reader (name)
            JOIN pg_roles r ON r.rolname = reader.name::name WHERE pg_has_role(current_user, r.oid, 'USAGE'))
          FROM (SELECT {record}) AS masks (record))"""

    def rows(self, view: View, records: Name) -> str:
        quote, literal, record = self.client.quote, self.client.literal, view.record
        if record.shape is None:
            return quote(*view.source)
        seen = f"coalesce({self._record(view, records)}->>'shape', '')"
        is_seen = f"{seen} IN ({self.client.literals(shape or '' for shape in _shapes(view))})"
        fits = f"(SELECT {quote(records.schema, 'require_shape')}({is_seen}, {literal(str(view.name))}))"
        if record.earlier_copy is None:
            return f"{quote(*view.source)} WHERE {fits}"
        # With no condition of their own the branches are planned as tables, and the one not chosen is never scanned.
        columns = self.client.names(record.columns)
        return f"""(
            SELECT {columns}, true AS "dpb:is_new" FROM {quote(*view.source)}
            UNION ALL SELECT {columns}, false FROM {quote(view.source.schema, record.earlier_copy)}) AS copies
          WHERE {fits} AND "dpb:is_new" = (SELECT {seen} = {literal(record.shape)})"""

    def _refuse(self, records: Name, reason: str) -> str:
        return f"{self.client.quote(records.schema, 'refuse')}({self.client.literal(reason)})"

    def _replace(self, view: Name, columns: Mapping[str, str], clauses: str) -> None:
        select = ", ".join(f"{value} AS {self.client.quote(name)}" for name, value in columns.items())
        self.client.run(f"CREATE OR REPLACE VIEW {self.client.quote(*view)} AS SELECT {select} {clauses}")

    def detach(self, view: Relation, records: Name) -> None:
        refusal = self._refuse(records, f"{view.name} has moved to another port; read it there")
        columns = {name: self.null(column_type) for name, column_type in view.columns.items()}
        self._replace(view.name, columns, f"WHERE (SELECT {refusal})")

    def forward(self, former: Relation, view: View, records: Name) -> None:
        columns = {name: self._as_it_was(view, name, old, records) for name, old in former.columns.items()}
        self._replace(former.name, columns, f"FROM {self.client.quote(*view.name)}")

    def _as_it_was(self, view: View, name: str, old: ColumnType, records: Name) -> str:
        """A cast serves only for a value that comes back from it unchanged, since some casts round or cut."""
        column, new = self.client.quote(name), view.columns.get(name)
        if new == old:
            return column
        change = "is gone" if new is None else f"has changed from {old.name} to {new.name}"
        reason = f"{view.name}.{name} {change}; create the view that uses it anew"
        refusal = self.null(old, self._refuse(records, reason))
        if new is None:
            return refusal
        back = f"{column}::{old.name}::{new.name}"
        for is_unchanged in (f"{back} = {column}", f"{back}::text = {column}::text"):
            cast = (
                f"CASE WHEN {column} IS NULL THEN {self.null(old)} "
                f"WHEN {is_unchanged} THEN {column}::{old} ELSE {refusal} END"
            )
            with suppress(WarehouseError), self.client.attempt():
                self.client.run(f"SELECT {cast} FROM {self.client.quote(*view.name)} LIMIT 0")
                return cast
        return refusal
