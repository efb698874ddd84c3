"""Turns steps into assets and checks."""

import logging
from collections.abc import Callable, Iterator

import dagster as dg

from .runs import step_scope, steps_of
from .steps import Product, Script

log = logging.getLogger("datapatchbay")


def run_on_resource(context: dg.OpExecutionContext, product: Product, script: Script) -> None:
    product.run_script(getattr(context.resources, product.connection).get_connection, script)


def step_assets(
    product: Product, step: str, specs: list[dg.AssetSpec], work: Callable[[dg.OpExecutionContext], None]
) -> dg.AssetsDefinition:
    @dg.multi_asset(name=f"{product.folder}__{step}", specs=specs, required_resource_keys={product.connection})
    def assets(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult]:
        with step_scope(context.op_execution_context, product):
            work(context.op_execution_context)
        for spec in specs:
            yield dg.MaterializeResult(asset_key=spec.key)

    return assets


def access_asset(product: Product, step: str, script: Script, specs: list[dg.AssetSpec]) -> dg.AssetsDefinition:
    return step_assets(product, step, specs, lambda context: run_on_resource(context, product, script))


def build_assets(
    product: Product,
    step: str,
    function: Callable[..., None],
    arguments: dict[str, object],
    specs: list[dg.AssetSpec],
    restore: Script | None = None,
) -> dg.AssetsDefinition:
    def build(context: dg.OpExecutionContext) -> None:
        try:
            product.build(function, arguments, context.run.tags.get("full_refresh") == "true")
        finally:
            # Dagster has no step that runs after a failed one.
            if restore:
                run_on_resource(context, product, restore)

    return step_assets(product, step, specs, build)


def audit_check(product: Product, step: str, script: Script, asset: dg.AssetKey) -> dg.AssetChecksDefinition:
    @dg.multi_asset_check(
        name=f"{product.folder}__{step}",
        specs=[dg.AssetCheckSpec(step, asset=asset, blocking=True)],
        required_resource_keys={product.connection},
    )
    def audit(context: dg.AssetCheckExecutionContext) -> dg.AssetCheckResult:
        with step_scope(context.op_execution_context, product):
            try:
                run_on_resource(context.op_execution_context, product, script)
            except Exception as error:
                log.exception("%s failed", step)
                return dg.AssetCheckResult(passed=False, description=str(error))
        return dg.AssetCheckResult(passed=True)

    return audit


def port_assets(
    product: Product, step: str, script: Script, specs: list[dg.AssetSpec], after: list[str]
) -> dg.AssetsDefinition:
    def publish(context: dg.OpExecutionContext) -> None:
        # Dagster lets anyone run this step alone, which would publish whatever the last build left.
        steps = steps_of(context.instance, context.run)
        if missing := [each for each in after if f"{product.folder}__{each}" not in steps]:
            raise dg.Failure(f"Not publishing, since this run lacks {', '.join(missing)}; run the job {product.folder}")
        run_on_resource(context, product, script)

    return step_assets(product, step, specs, publish)
