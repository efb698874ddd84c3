"""Audits a private table with the product's rights, and records what that proves."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..adapter import ColumnType, Name, Relation, Version, Warehouse
from ..contract import Product, Sql, Table
from ..errors import BrokenRules, ConnectionLost, LockTimeout, WarehouseError, log
from ..results import RuleResult
from ..rules import Rule, rules_of
from ..state.audits import AuditRecord, save_audit
from ..state.store import Store
from .changing import lock_objects, purpose
from .checks import check_rules, column_differences, result_of
from .proof import proof_of

KEPT_ROWS = 100


def audit(store: Store, own: Warehouse, run_id: str, table: Table, compiled: Mapping[str, str]) -> list[RuleResult]:
    """`own` is the warehouse on the product's own login, where it has one."""
    product = store.product
    names = {rule.compiled_as for rule in table.rules if isinstance(rule, Sql)}
    compiled = {name: sql for name, sql in compiled.items() if name in names}
    with purpose(f"audit {table.name}"):
        store.create()
        declared = _declared_types(store, table)
        if product.role:
            with store.client.transaction():
                lock_objects(store)
                store.warehouse.roles.share(product.private_schema, product.role)
        with own.client.snapshot():
            relations = own.catalog.relations([product.private_schema])
            built = relations.get(Name(product.private_schema, table.name))

            def version_of(name: str) -> Version | None:
                relation = relations.get(Name(product.private_schema, name))
                return own.copies.version(relation) if relation else None

            proof = proof_of(product, table, compiled, version_of)
            with own.roles.acting_as(product.role):
                results = _check(own, product, table, built, declared, compiled)
        results = _keep_rows(own, product, table, relations, results)
        errors = [result for result in results if not result.passed and result.severity == "error"]
        with store.client.transaction():
            save_audit(store, run_id, table.name, AuditRecord(None if errors else proof.digest, compiled), results)
    for result in results:
        for line in _lines(result) if result.severity == "warning" else ():
            log.warning("%s", line)
        if result.kept_in:
            log.info("Up to %d rows that break %s are kept in %s", KEPT_ROWS, result.rule, result.kept_in)
    if errors:
        raise BrokenRules(*(line for result in errors for line in _lines(result)), results=results)
    return results


def _lines(result: RuleResult) -> list[str]:
    if result.message is None:
        return []
    return result.message.splitlines() if result.kind == "columns" else [result.message]


def _declared_types(store: Store, table: Table) -> Sequence[ColumnType] | WarehouseError:
    try:
        with store.client.transaction():
            return store.warehouse.catalog.resolve_types([column.type for column in table.columns])
    except (ConnectionLost, LockTimeout):
        raise
    except WarehouseError as error:
        return error


def _check(
    own: Warehouse,
    product: Product,
    table: Table,
    built: Relation | None,
    declared: Sequence[ColumnType] | WarehouseError,
    compiled: Mapping[str, str],
) -> list[RuleResult]:
    rules = rules_of(table)
    if built is None:
        missing = f"the build did not write {product.private_schema}.{table.name}"
        return [
            result_of(table.name, rule, None, f"could not check {rule.label}: {missing}" if rule.declared else missing)
            for rule in rules
        ]
    compared = [_compare(product, table, rule, built, declared) for rule in rules if rule.declared is None]
    return compared + check_rules(own.client, built, [rule for rule in rules if rule.declared], compiled)


def _compare(
    product: Product, table: Table, rule: Rule, built: Relation, declared: Sequence[ColumnType] | WarehouseError
) -> RuleResult:
    if table in product.private_tables:
        rule = replace(rule, severity="warning")
    if isinstance(declared, WarehouseError):
        return result_of(table.name, rule, None, f"could not compare {table.name} with its contract: {declared}")
    differences = column_differences(table, declared, built.columns)
    return result_of(table.name, rule, len(differences), "\n".join(differences) or None)


def _keep_rows(
    own: Warehouse, product: Product, table: Table, relations: Mapping[Name, Relation], results: list[RuleResult]
) -> list[RuleResult]:
    """Replaces the rows that the table's last audit kept. Failing at this changes no result."""
    client = own.client
    prefix = f"dpb_broken_{table.name[:36]}_{hashlib.sha256(table.name.encode()).hexdigest()[:6]}_"

    def send(sql: str, role: str | None) -> bool:
        try:
            with client.transaction(), own.roles.acting_as(role):
                client.run(sql)
        except WarehouseError:
            return False
        return True

    for name in relations:
        if name.name.startswith(prefix):
            send(f"DROP TABLE {client.quote(*name)}", None)
    kept = []
    for place, result in enumerate(results):
        name = Name(product.private_schema, f"{prefix}{place}")
        create = f"CREATE TABLE {client.quote(*name)} AS SELECT * FROM (\n{result.query}\n) AS broken LIMIT {KEPT_ROWS}"
        has_rows = result.count and result.query and result.kind != "row_count"
        kept.append(replace(result, kept_in=str(name)) if has_rows and send(create, product.role) else result)
    return kept
