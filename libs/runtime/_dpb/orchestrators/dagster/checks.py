"""Shows each rule as an asset check, with its severity and its count."""
# mypy: disable-error-code="import-not-found"

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import dagster as dg

from ...pipeline import Pipeline
from ...results import RuleResult
from ...rules import Rule, rules_of


def table_key(pipeline: Pipeline, table: str) -> dg.AssetKey:
    return dg.AssetKey([pipeline.product.private_schema, table])


def rule_specs(pipeline: Pipeline, tables: Sequence[str]) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(name, asset=table_key(pipeline, table), description=rule.label)
        for table in tables
        for name, rule in _named_rules(pipeline, table)
    ]


def rule_results(
    pipeline: Pipeline, tables: Sequence[str], results: Sequence[RuleResult]
) -> Iterator[dg.AssetCheckResult]:
    unused = list(results)
    for table in tables:
        for name, rule in _named_rules(pipeline, table):
            result = next((each for each in unused if (each.table, each.rule) == (table, rule.label)), None)
            facts = {"count": result.count, "query": result.query, "kept_in": result.kept_in} if result else {}
            if result:
                unused.remove(result)
            yield dg.AssetCheckResult(
                asset_key=table_key(pipeline, table),
                check_name=name,
                passed=bool(result and result.passed),
                severity=dg.AssetCheckSeverity.ERROR if rule.severity == "error" else dg.AssetCheckSeverity.WARN,
                description=result.message if result else "It was not checked.",
                metadata={key: value for key, value in facts.items() if value is not None},
            )


def audit_result(spec: dg.AssetCheckSpec, results: Sequence[RuleResult], errors: Sequence[str]) -> dg.AssetCheckResult:
    warnings = [result.message or result.rule for result in results if not result.passed]
    return dg.AssetCheckResult(
        asset_key=spec.asset_key,
        check_name=spec.name,
        passed=not (errors or warnings),
        severity=dg.AssetCheckSeverity.WARN if warnings and not errors else dg.AssetCheckSeverity.ERROR,
        description="\n".join(errors or warnings) or None,
    )


def _named_rules(pipeline: Pipeline, table: str) -> Iterator[tuple[str, Rule]]:
    """A script does not say which of its rules broke."""
    taken = Counter([f"audit_{table}"])
    for rule in [] if pipeline.scripts else rules_of(pipeline.product.tables[table]):
        name = re.sub("[^A-Za-z0-9_]", "_", f"{rule.column}_{rule.kind}" if rule.column else rule.kind)
        taken[name] += 1
        yield name if taken[name] == 1 else f"{name}_{taken[name]}", rule
