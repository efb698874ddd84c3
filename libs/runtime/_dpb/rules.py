"""A table's rules, each with its name in the log and the query for what breaks it."""

import re
from dataclasses import dataclass

from .adapter import Client, Relation
from .contract import (
    AcceptedValues,
    ColumnRule,
    NotNull,
    PrimaryKey,
    RowCount,
    Severity,
    Sql,
    Table,
    TableRule,
    Unique,
)

LONGEST_QUOTE = 200

KINDS = {
    NotNull: "not_null",
    Unique: "unique",
    AcceptedValues: "accepted_values",
    PrimaryKey: "primary_key",
    RowCount: "row_count",
    Sql: "sql",
}

# Quoted text, a comment, a run of semicolons and spaces, or any other character.
SQL_TOKEN = re.compile(
    r"""\b[Ee]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|(\$(?:[A-Za-z_]\w*)?\$).*?\1|--[^\n]*|/\*.*?\*/|[;\s]+|.""", re.DOTALL
)


@dataclass(frozen=True)
class Rule:
    label: str
    kind: str
    column: str | None
    severity: Severity
    declared: ColumnRule | TableRule | None = None
    """None for the comparison of the table's columns with its contract."""


def rules_of(table: Table) -> list[Rule]:
    rules = [] if table.severity == "none" else [Rule(f"{table.name}: columns", "columns", None, table.severity)]
    for column in table.columns:
        for each in column.rules:
            kind = KINDS[type(each)]
            rules.append(Rule(f"{table.name}.{column.name}: {kind}", kind, column.name, each.severity, each))
    for rule in table.rules:
        rules.append(Rule(f"{table.name}: {_describe(rule)}", KINDS[type(rule)], None, rule.severity, rule))
    return rules


def _describe(rule: TableRule) -> str:
    if isinstance(rule, PrimaryKey):
        return f"primary_key ({', '.join(rule.columns)})"
    if isinstance(rule, RowCount):
        bounds = [f"{name} {bound}" for name, bound in (("min", rule.min), ("max", rule.max)) if bound is not None]
        return f"row_count ({', '.join(bounds)})"
    query = " ".join(rule.query.split())
    return f"sql '{query if len(query) <= LONGEST_QUOTE else query[:LONGEST_QUOTE] + '...'}'"


def row_condition(client: Client, table: Relation, rule: Rule) -> str | None:
    """When a row breaks a rule that needs no other row. A missing column counts as NULL."""
    if rule.column is None or isinstance(rule.declared, Unique):
        return None
    column_type = table.columns.get(rule.column)
    if isinstance(rule.declared, AcceptedValues):
        return (
            f"NOT ({client.is_among(rule.column, column_type.name, rule.declared.values)})" if column_type else "false"
        )
    return f"{client.quote(rule.column)} IS NULL" if column_type else "true"


def violations(client: Client, table: Relation, rule: Rule) -> str:
    """Selects what breaks a rule other than `sql`."""
    source = client.quote(*table.name)
    if condition := row_condition(client, table, rule):
        return f"SELECT * FROM {source} WHERE {condition}"
    if isinstance(rule.declared, PrimaryKey):
        key = client.names(rule.declared.columns)
        nulls = "".join(f" OR {client.quote(column)} IS NULL" for column in rule.declared.columns)
        return f"SELECT {key} FROM {source} GROUP BY {key} HAVING count(*) > 1{nulls}"
    if rule.column:
        column = client.quote(rule.column)
        return f"SELECT {column} FROM {source} WHERE {column} IS NOT NULL GROUP BY {column} HAVING count(*) > 1"
    return f"SELECT count(*) AS row_count FROM {source}"


def without_terminator(sql: str) -> str:
    """People end a query with a semicolon, which is an error inside the brackets of a subquery."""
    tokens = [match[0] for match in SQL_TOKEN.finditer(sql)]
    ending = []
    while tokens and re.match(r"[;\s]|--|/\*", tokens[-1]):
        token = tokens.pop()
        ending.append(token if token.startswith(("--", "/*")) else token.replace(";", ""))
    return "".join([*tokens, *reversed(ending)]).strip()
