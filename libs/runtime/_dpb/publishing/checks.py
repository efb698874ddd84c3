"""Checks each rule of one table. No value of a row gets into a result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..adapter import Client, ColumnType, Relation
from ..contract import RowCount, Sql, Table
from ..errors import ConnectionLost, LockTimeout, WarehouseError
from ..results import RuleResult
from ..rules import Rule, row_condition, violations, without_terminator
from .proof import query_of

NOUNS = {"unique": "repeated value", "primary_key": "repeated or null key"}


def result_of(table: str, rule: Rule, count: int | None, message: str | None, query: str | None = None) -> RuleResult:
    return RuleResult(table, rule.label, rule.kind, rule.column, rule.severity, message is None, count, message, query)


def column_differences(table: Table, declared: Sequence[ColumnType], actual: Mapping[str, ColumnType]) -> list[str]:
    differences = []
    for column, wanted in zip(table.columns, declared, strict=True):
        found = actual.get(column.name)
        if found is None or wanted.name not in (found.name, found.base):
            built = f"was built as {found.name}" if found else "is missing"
            differences.append(f"{table.name}.{column.name} is declared as {wanted.name}, but {built}")
    return differences


def check_rules(
    client: Client, table: Relation, rules: Sequence[Rule], compiled: Mapping[str, str]
) -> list[RuleResult]:
    """One scan serves all the rules that only count rows."""
    counts = {index: _count(client, table, rule) for index, rule in enumerate(rules)}
    counting = {index: count for index, count in counts.items() if count}
    found: dict[int, int] = {}
    if counting:
        select = ", ".join(f"{count} AS n{index}" for index, count in counting.items())
        row = _query(client, f"SELECT {select} FROM {client.quote(*table.name)}")
        # After a failure each is tried by itself, so that the one that cannot run hides none of the others.
        found = {} if isinstance(row, WarehouseError) else dict(zip(counting, row, strict=True))
    return [_check(client, table, rule, compiled, found.get(index)) for index, rule in enumerate(rules)]


def _count(client: Client, table: Relation, rule: Rule) -> str | None:
    if isinstance(rule.declared, RowCount):
        return "count(*)"
    condition = row_condition(client, table, rule)
    return condition and f"count(*) FILTER (WHERE {condition})"


def _check(client: Client, table: Relation, rule: Rule, compiled: Mapping[str, str], count: int | None) -> RuleResult:
    name, declared = table.name.name, rule.declared
    written = query_of(declared, compiled) if isinstance(declared, Sql) else violations(client, table, rule)
    if written is None:
        return result_of(
            name, rule, None, f"could not check {rule.label}: its build has not compiled it; run the build"
        )
    query = without_terminator(written)
    if count is None:
        counting = _count(client, table, rule)
        source = client.quote(*table.name) if counting else f"(\n{query}\n) AS broken"
        select = f"SELECT {counting or 'count(*)'} FROM {source}"
        row = _query(client, select)
        if isinstance(row, WarehouseError):
            return result_of(name, rule, None, f"could not check {rule.label}: {_reason(client, select, row)}", query)
        count = row[0]
    is_broken = count > 0
    if isinstance(declared, RowCount):
        is_broken = count < (declared.min or 0) or (declared.max is not None and count > declared.max)
    message = f"{rule.label} is broken: {count} {NOUNS.get(rule.kind, 'row')}(s)" if is_broken else None
    result = result_of(name, rule, count, message, query)
    return result if is_broken else replace(result, count=0)


def _query(client: Client, sql: str) -> tuple[int, ...] | WarehouseError:
    try:
        with client.attempt():
            return next(iter(client.run(sql)), ())
    except (ConnectionLost, LockTimeout):
        raise
    except WarehouseError as error:
        return error


def _reason(client: Client, select: str, error: WarehouseError) -> str:
    """The warehouse's own words are safe only if the query also fails when it reads no row."""
    without_rows = _query(client, f"{select} LIMIT 0")
    if isinstance(without_rows, WarehouseError):
        return str(without_rows)
    return f"its SQL failed with {error.category}; run the query to see the message, which may quote a row"
