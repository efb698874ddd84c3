"""Ties an audit to the rules that it checked and the rows that it checked them on."""

import hashlib
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..adapter import Version
from ..contract import Product, Sql, Table


class Proof(NamedTuple):
    digest: str
    is_exact: bool
    """False where a table has no version, as a view has none."""


def query_of(rule: Sql, compiled: Mapping[str, str]) -> str | None:
    return compiled.get(rule.compiled_as) if rule.compiled_as else rule.query


def proof_of(
    product: Product, table: Table, compiled: Mapping[str, str], version_of: Callable[[str], Version | None]
) -> Proof:
    """It covers each table of the product that a `sql` rule names, since a change there can break the rule too."""
    queries = [query_of(rule, compiled) for rule in table.rules if isinstance(rule, Sql) and rule.severity == "error"]
    words = {word for query in queries for word in re.findall(r"\w+", (query or "").lower())}
    versions = [version_of(name) for name in sorted(product.tables) if name == table.name or name.lower() in words]
    columns = [(column.name, column.type, list(column.rules)) for column in table.columns]
    is_output = any(table.name == output.name for _, output in product.outputs)
    facts = (product.private_schema, is_output, table.severity, columns, list(table.rules), queries, versions)
    return Proof(hashlib.sha256(repr(facts).encode()).hexdigest(), None not in versions)
