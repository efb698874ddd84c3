"""A sandbox is a set of products under other schema names, with a state of its own and no roles."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .adapter import Name, Warehouse
from .contract import Product, Sql, Table
from .errors import RunError, UsageError
from .state.store import DEFAULT_SCHEMA, Store
from .warehouses import adapter_for, warehouse_on

# With no double or final underscore, no schema can belong to two sandboxes.
NAME = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*")
QUALIFIER_OR_TEXT = re.compile(r"""(\b\w+|"\w+")(?=\s*\.)|'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/""", re.DOTALL)


def sandbox_schema(name: str, schema: str) -> str:
    if not NAME.fullmatch(name):
        raise UsageError(
            f"a sandbox cannot be named {name!r}; use small letters, digits and single underscores, as in alice_2"
        )
    return f"{name}__{schema}"


def sandboxed(product: Product, name: str, inputs: Sequence[str] = ()) -> Product:
    """`inputs` are the ports of other products that its rules are to read in the sandbox too."""
    moved = {schema: sandbox_schema(name, schema) for schema in [*_schemas_of(product), *inputs]}
    state_schema = _state_schema(product, name)
    longest = adapter_for(product.warehouse).capabilities.max_name_bytes
    if too_long := [schema for schema in [*moved.values(), state_schema] if len(schema.encode()) > longest]:
        raise UsageError(
            f"the schema {too_long[0]} would be longer than {longest} bytes; give the sandbox a shorter name"
        )

    def move(match: re.Match[str]) -> str:
        written = match[1] or ""
        schema = moved.get(written.strip('"') if written.startswith('"') else written.lower())
        return f'"{schema}"' if schema else match[0]

    def tables(originals: Sequence[Table]) -> list[Table]:
        """A `sql` rule names production's schemas, and would check production's rows."""
        return [
            replace(
                table,
                rules=[
                    replace(rule, query=QUALIFIER_OR_TEXT.sub(move, rule.query)) if isinstance(rule, Sql) else rule
                    for rule in table.rules
                ],
            )
            for table in originals
        ]

    return replace(
        product,
        sandbox=name,
        role=None,
        private_schema=moved[product.private_schema],
        published_schema=moved[product.published_schema],
        state_schema=state_schema,
        private_tables=tables(product.private_tables),
        ports=[replace(port, name=moved[port.name], tables=tables(port.tables)) for port in product.ports],
    )


def drop_sandbox(products: Sequence[Product], connection: Any, name: str) -> list[str]:  # noqa: ANN401
    """`products` are production's, on this connection. Returns the schemas that were dropped."""
    warehouse = warehouse_on(products[0].warehouse, connection)
    store = Store(warehouse, replace(products[0], state_schema=_state_schema(products[0], name)))
    with warehouse.client.transaction():
        rows = store.select("objects", "schema_name, name, details", "")
        recorded = {Name(schema, relation) for schema, relation, _ in rows}
        # dbt by hand keeps no state, and builds record none of their tables.
        built_in = {sandbox_schema(name, product.private_schema) for product in products}
        built_in |= {
            store.schema,
            *(schema for schema, _, details in rows if json.loads(details).get("holds") == "private"),
        }
        candidates = built_in | {schema for schema, _ in recorded}
        found = warehouse.catalog.schemas(candidates - {schema for each in products for schema in _schemas_of(each)})
        if foreign := [schema for schema in found if not found[schema].is_owned]:
            raise RunError(f"{foreign[0]} belongs to another login; drop the sandbox as the login that made it")
        schemas = sorted(found, key=lambda schema: (schema == store.schema, schema))
        _require_nothing_else(warehouse, schemas, set(schemas) - built_in, recorded)
        for schema in schemas:
            warehouse.client.run(f"DROP SCHEMA {warehouse.client.quote(schema)} CASCADE")
    return schemas


def _require_nothing_else(warehouse: Warehouse, schemas: Sequence[str], published: set[str], ours: set[Name]) -> None:
    strangers = [str(relation) for relation in warehouse.catalog.relations(published) if relation not in ours]
    if others := strangers + warehouse.catalog.dependents_outside(schemas):
        raise RunError(
            f"nothing was dropped, since the sandbox did not make {', '.join(others)}, which would go with it; "
            "drop or move that first"
        )


def _schemas_of(product: Product) -> list[str]:
    return [product.private_schema, product.published_schema, *(port.name for port in product.ports)]


def _state_schema(product: Product, name: str) -> str:
    return sandbox_schema(name, product.state_schema or DEFAULT_SCHEMA)
