from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..connections import UrlConnections, open_warehouse
from ..dbt import Dbt
from ..deployment import folders, in_read_order, operable_pipelines, with_downstream, with_upstream
from ..errors import UsageError, WarehouseError, log
from ..interval import parse_interval
from ..orchestrators.local import LocalResult, run_pipeline
from ..pipeline import Build, Pipeline
from ..run import Run, RunOptions
from ..sandbox import sandbox_schema, sandboxed
from .products import by_warehouse, chosen, existing_warehouse, require_platform_login, require_state
from .report import Report


def run(given: Namespace) -> Report:
    options = RunOptions(
        full_refresh=given.full_refresh,
        interval=parse_interval(given.start, given.end),
        variables=dict(map(_variable, given.var)),
        select=[selector for text in given.select for selector in text.split() or [""]],
    )
    pipelines = _pipelines(given)
    placed = [_in_sandbox(each, given.sandbox) for each in pipelines]
    _require_connections(placed)
    for selector in options.select:
        _require_models(placed, options, selector)

    results: dict[str, LocalResult | None] = {}
    unfinished: set[str] = set()
    for pipeline in pipelines:
        folder, result = pipeline.product.folder, None
        if missing := sorted(unfinished.intersection(pipeline.reads.values())):
            log.warning("%s: skipped, because %s did not succeed", folder, " and ".join(missing))
        else:
            result = _run_one(pipeline, options, given.sandbox)
        results[folder] = result
        unfinished |= set() if result and result.ok else {folder}
    products = [_described(folder, result) for folder, result in results.items()]
    lines = [f"{each['product']}: {each['outcome']}" for each in products]
    return Report(not unfinished, {"sandbox": given.sandbox, "products": products}, lines)


def _variable(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise UsageError(f"--var takes KEY=VALUE, not {text!r}")
    return key, value


def _pipelines(given: Namespace) -> list[Pipeline]:
    named = chosen(given.products)
    upstream = with_upstream(named) if given.upstream else []
    downstream = with_downstream(named, chosen([])) if given.downstream else []
    pipelines = in_read_order([*named, *upstream, *downstream])
    if given.sandbox is not None:
        require_state(pipelines, "a sandbox")
    return pipelines


def _in_sandbox(pipeline: Pipeline, name: str | None, inputs: Sequence[str] = ()) -> Pipeline:
    return pipeline if name is None else replace(pipeline, product=sandboxed(pipeline.product, name, inputs))


def _require_connections(pipelines: Sequence[Pipeline]) -> None:
    for pipeline in pipelines:
        UrlConnections(pipeline).require_urls()
    for group in by_warehouse(each for each in pipelines if not each.scripts):
        # A URL of the wrong kind is refused here. A warehouse that is down fails the run, with its retries and alert.
        with suppress(WarehouseError), existing_warehouse(group[0]) as connection:
            require_platform_login(group, connection)


def _require_models(pipelines: Sequence[Pipeline], options: RunOptions, selector: str) -> None:
    """For a misspelt selector dbt only warns, and the run would publish the old rows."""
    builds = [(each, step.work) for each in pipelines for step in each.steps if isinstance(step, Build)]
    steps = [(pipeline, work) for pipeline, work in builds if isinstance(work, Dbt)]
    if not steps:
        raise UsageError("--select is for dbt models, and none of these products has one")
    pipeline, dbt = steps[0]
    trial = Run(pipeline, "select", UrlConnections(pipeline), options)
    if not selector or not dbt.selects_a_model(trial, [f"{each.selector},{selector}" for _, each in steps]):
        raise UsageError(f"--select {selector!r} names no dbt model of these products; `dbt list` shows the models")


def _run_one(pipeline: Pipeline, options: RunOptions, sandbox: str | None) -> LocalResult:
    ports = _ports_in_sandbox(pipeline, sandbox) if sandbox else {}
    return run_pipeline(_in_sandbox(pipeline, sandbox, list(ports)), replace(options, ports=ports))


def _ports_in_sandbox(pipeline: Pipeline, name: str) -> dict[str, str]:
    """The input ports that were built in the sandbox."""
    built: set[str] = set()
    for producer in operable_pipelines(set(pipeline.reads.values()).intersection(folders())):
        with open_warehouse(_in_sandbox(producer, name)) as session:
            built.update(session.published_ports())
    ports = {port: schema for port in pipeline.reads if (schema := sandbox_schema(name, port)) in built}
    for port in pipeline.reads:
        log.info("%s reads %s from %s", pipeline.product.folder, port, ports.get(port, "production"))
    return ports


def _described(folder: str, result: LocalResult | None) -> dict[str, object]:
    return {
        "product": folder,
        "outcome": "skipped" if result is None else "succeeded" if result.ok else "failed",
        "run": result and result.run_id,
        "steps": result.steps if result else {},
        "broken_rules": result.broken_rules if result else [],
    }
