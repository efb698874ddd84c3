"""Turns steps into assets, and audits into their checks."""
# mypy: disable-error-code="import-not-found, untyped-decorator, misc"

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from ...connections import own_login
from ...errors import BrokenRules
from ...pipeline import ApplyAccess, Audit, Build, Pipeline, Publish, Step
from .checks import audit_result, rule_results, rule_specs, table_key
from .runs import INTERVAL_CONFIG, execute_step, op_name


def assets_of(pipeline: Pipeline) -> list[dg.AssetsDefinition]:
    definitions = []
    for step in pipeline.steps:
        if isinstance(step, Audit):
            definitions.append(_audit(pipeline, step))
        elif isinstance(step, ApplyAccess | Build | Publish):
            definitions.append(_assets(pipeline, step))
    return definitions


def _op_options(pipeline: Pipeline, step: Step) -> dict[str, Any]:
    return {
        "name": op_name(pipeline, step),
        "required_resource_keys": {name for name in (pipeline.connection, own_login(pipeline)) if name},
        "config_schema": INTERVAL_CONFIG,
        "pool": pipeline.settings.pool,
    }


def _assets(pipeline: Pipeline, step: Step) -> dg.AssetsDefinition:
    specs = _specs(pipeline, step)
    audited = step.tables if isinstance(step, Build) and step.audits else []

    @dg.multi_asset(specs=specs, check_specs=rule_specs(pipeline, audited), **_op_options(pipeline, step))
    def assets(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
        try:
            result = execute_step(pipeline, step, context.op_execution_context)
        except BrokenRules as error:
            if error.results:
                yield from rule_results(pipeline, audited, error.results)
            raise dg.Failure(str(error), allow_retries=False) from None
        for spec in specs:
            rows = [each.rows for each in result.published if [each.port] == list(spec.key.path)]
            yield dg.MaterializeResult(asset_key=spec.key, metadata={"dagster/row_count": sum(rows)} if rows else None)
        yield from rule_results(pipeline, audited, result.rules)

    return assets


def _audit(pipeline: Pipeline, step: Audit) -> dg.AssetsDefinition:
    """The check that is named after the step holds back whatever waits for the table."""
    verdict = dg.AssetCheckSpec(step.id, asset=table_key(pipeline, step.table), blocking=True)

    @dg.multi_asset_check(specs=[verdict, *rule_specs(pipeline, [step.table])], **_op_options(pipeline, step))
    def audit(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        try:
            results, errors = execute_step(pipeline, step, context.op_execution_context).rules, []
        except BrokenRules as error:
            results, errors = error.results, error.errors
        yield from rule_results(pipeline, [step.table], results)
        yield audit_result(verdict, results, errors)

    return audit


def _specs(pipeline: Pipeline, step: Step) -> list[dg.AssetSpec]:
    product = pipeline.product
    if isinstance(step, ApplyAccess):
        # Dagster loads nothing if its assets form a circle. The sensor still watches such a port.
        deps = [dg.AssetKey(port) for port in pipeline.reads if port not in pipeline.circular_reads]
    else:
        deps = list(dict.fromkeys(key for earlier in step.after for key in _keys(pipeline, pipeline.step(earlier))))
    if isinstance(step, Build):
        descriptions = [product.tables[table].description for table in step.tables]
    elif isinstance(step, Publish) and product.ports:
        descriptions = [port.description for port in product.ports]
    else:
        descriptions = [None]
    # Dagster's own `owners` takes only e-mail addresses and team names of a fixed form.
    metadata = {"owner": pipeline.owners[0], **pipeline.contacts}
    return [
        dg.AssetSpec(key, deps=deps, description=description, group_name=product.folder, metadata=metadata)
        for key, description in zip(_keys(pipeline, step), descriptions, strict=True)
    ]


def _keys(pipeline: Pipeline, step: Step) -> Sequence[dg.AssetKey]:
    """The assets that stand for a step."""
    if isinstance(step, Build):
        return [table_key(pipeline, table) for table in step.tables]
    if isinstance(step, Audit):
        return [table_key(pipeline, step.table)]
    if isinstance(step, Publish) and pipeline.product.ports:
        return [dg.AssetKey(port.name) for port in pipeline.product.ports]
    if isinstance(step, ApplyAccess | Publish):
        # Three parts, so that it is never a table's key.
        return [dg.AssetKey([pipeline.product.folder, "steps", step.id])]
    return []
