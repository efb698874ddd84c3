"""Reads Postgres's catalog. No query here locks what it describes."""

from collections.abc import Collection, Sequence
from typing import Literal

from ...adapter import Catalog, ColumnType, Name, Relation, Schema
from .client import PostgresClient

KINDS: dict[str, Literal["table", "view"]] = {"r": "table", "p": "table", "m": "table", "v": "view"}
DROPPED_AS = {"v": "VIEW", "m": "MATERIALIZED VIEW", "f": "FOREIGN TABLE", "S": "SEQUENCE"}

COLUMN_TYPE = """format_type(a.atttypid, a.atttypmod) AS type, format_type(a.atttypid, -1) AS base,
  (SELECT a.attcollation::regcollation::text FROM pg_type t
   WHERE t.oid = a.atttypid AND t.typcollation <> a.attcollation) AS collation"""
IS_COLUMN = "a.attnum > 0 AND NOT a.attisdropped"


class PostgresCatalog(Catalog):
    client: PostgresClient

    def schemas(self, names: Collection[str]) -> dict[str, Schema]:
        rows = self.client.run(
            "SELECT nspname::text, pg_has_role(nspowner, 'USAGE') "
            f"FROM pg_namespace WHERE nspname IN ({self.client.literals(names)})"
        )
        return {name: Schema(is_owned) for name, is_owned in rows}

    def relations(self, schemas: Collection[str], name: str | None = None) -> dict[Name, Relation]:
        source = f"""pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid
          AND n.nspname IN ({self.client.literals(schemas)}) AND c.relkind IN ('r', 'p', 'm', 'v', 'f', 'S')
          {"" if name is None else f"AND c.relname = {self.client.literal(name)}"}"""
        columns: dict[str, dict[str, ColumnType]] = {}
        comments: dict[str, dict[str, str]] = {}
        for oid, column, comment, *column_type in self.client.run(
            f"""SELECT c.oid::text, a.attname::text, col_description(c.oid, a.attnum), {COLUMN_TYPE}
            FROM {source} JOIN pg_attribute a ON a.attrelid = c.oid AND {IS_COLUMN} ORDER BY a.attnum"""
        ):
            columns.setdefault(oid, {})[column] = ColumnType(*column_type)
            if comment:
                comments.setdefault(oid, {})[column] = comment
        rows = self.client.run(
            f"""SELECT c.oid::text, n.nspname::text, c.relname::text, c.relkind::text,
              pg_has_role(c.relowner, 'USAGE'), obj_description(c.oid, 'pg_class'),
              (SELECT ev_action::text FROM pg_rewrite WHERE ev_class = c.oid AND rulename = '_RETURN')
            FROM {source}"""
        )
        relations = (
            Relation(
                name=Name(schema, relation),
                kind=KINDS.get(kind, "other"),
                columns=columns.get(oid, {}),
                identity=oid,
                definition=definition or "",
                is_owned=is_owned,
                comment=comment,
                column_comments=comments.get(oid, {}),
            )
            for oid, schema, relation, kind, is_owned, comment, definition in rows
        )
        return {relation.name: relation for relation in relations}

    def resolve_types(self, declared: Sequence[str]) -> list[ColumnType]:
        """An empty table lets Postgres resolve every way of spelling them, on the login's own search path."""
        if not declared:
            return []
        with self.client.attempt(keep=False):
            self.client.use_search_path(of_login=True)
            self.client.run(f"CREATE TEMP TABLE dpb_types ({', '.join(f'c{n} {t}' for n, t in enumerate(declared))})")
            self.client.use_search_path(of_login=False)
            where = f"WHERE a.attrelid = 'pg_temp.dpb_types'::regclass AND {IS_COLUMN}"
            rows = self.client.run(f"SELECT {COLUMN_TYPE} FROM pg_attribute a {where} ORDER BY a.attnum")
        return [ColumnType(*row) for row in rows]

    def comments(self, prefix: str) -> dict[Name, str]:
        rows = self.client.run(
            f"""SELECT n.nspname::text, coalesce(c.relname::text, '') AS name, d.description FROM pg_description d
            LEFT JOIN pg_class c ON d.classoid = 'pg_class'::regclass AND c.oid = d.objoid
            JOIN pg_namespace n ON n.oid = coalesce(c.relnamespace, d.objoid)
            WHERE d.classoid IN ('pg_class'::regclass, 'pg_namespace'::regclass) AND d.objsubid = 0
              AND starts_with(d.description, {self.client.literal(prefix)})
              AND pg_has_role(coalesce(c.relowner, n.nspowner), 'USAGE')"""
        )
        return {Name(schema, name): comment for schema, name, comment in rows}

    def dependents(self, relation: Name, column: str | None = None) -> list[str]:
        of_column = (
            f"(SELECT attnum FROM pg_attribute WHERE attrelid = c.oid AND attname = {self.client.literal(column)})"
        )
        rows = self.client.run(
            f"""SELECT DISTINCT coalesce(r.ev_class::regclass::text, pg_describe_object(d.classid, d.objid, 0))
            FROM pg_class c JOIN pg_depend d
              ON (d.refclassid, d.refobjid) IN (('pg_class'::regclass, c.oid), ('pg_type'::regclass, c.reltype))
            LEFT JOIN pg_rewrite r ON (d.classid, d.objid) = ('pg_rewrite'::regclass, r.oid)
            WHERE c.oid = {self.client.oid(*relation)} AND d.deptype = 'n' AND r.ev_class IS DISTINCT FROM c.oid
              {f"AND d.refobjsubid = {of_column}" if column else ""} ORDER BY 1"""
        )
        return [dependent for (dependent,) in rows]

    def dependents_outside(self, schemas: Collection[str]) -> list[str]:
        """A rule, trigger or default has no schema of its own, but belongs to a relation that has one."""
        inside = f"ARRAY(SELECT quote_ident(s) FROM unnest(ARRAY[{self.client.literals(schemas)}]::text[]) AS s)"
        rows = self.client.run(
            f"""SELECT DISTINCT coalesce(whole.identity, part.identity) AS dependent
            FROM pg_depend d CROSS JOIN pg_identify_object(d.classid, d.objid, d.objsubid) AS part
            LEFT JOIN pg_depend o ON part.schema IS NULL AND (o.classid, o.objid) = (d.classid, d.objid)
              AND o.deptype IN ('a', 'i') AND o.refclassid = 'pg_class'::regclass
            LEFT JOIN pg_identify_object(o.refclassid, o.refobjid, 0) AS whole ON true
            WHERE d.deptype = 'n' AND (pg_identify_object(d.refclassid, d.refobjid, 0)).schema = ANY ({inside})
              AND (coalesce(whole.schema, part.schema) = ANY ({inside})) IS NOT TRUE ORDER BY 1"""
        )
        return [dependent for (dependent,) in rows]

    def drop(self, relation: Relation) -> None:
        kind = self.client.value(f"SELECT relkind::text FROM pg_class WHERE oid = {self.client.oid(*relation.name)}")
        if kind:
            self.client.run(f"DROP {DROPPED_AS.get(kind, 'TABLE')} {self.client.quote(*relation.name)}")

    def is_empty(self, schema: str) -> bool:
        return not self.client.run(
            "SELECT 1 FROM pg_depend JOIN pg_namespace n ON (refclassid, refobjid) = ('pg_namespace'::regclass, n.oid) "
            f"WHERE deptype = 'n' AND n.nspname = {self.client.literal(schema)} LIMIT 1"
        )
