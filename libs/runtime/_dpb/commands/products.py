"""Finds the pipelines that a command is about, and their warehouses."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from ..connections import UrlConnections
from ..deployment import OUTPUT_DIR, folders, in_read_order, load_pipeline, operable_pipelines
from ..errors import UsageError
from ..pipeline import Pipeline
from ..session import Session
from ..state.store import DEFAULT_SCHEMA
from ..warehouses import adapter_for


def chosen(names: Sequence[str]) -> list[Pipeline]:
    """With no name, all but those whose product was deleted and whose pipeline was not pruned."""
    deployed = folders()
    if names:
        return [load_pipeline(folder) for folder in dict.fromkeys(_folder_of(name, deployed) for name in names)]
    pipelines = [each for each in operable_pipelines(deployed) if (each.root / each.directory).is_dir()]
    if not pipelines:
        raise UsageError(
            f"{OUTPUT_DIR} has no pipeline that uses the run-time and whose product is in this repo; "
            "run `dpb generate`, and ship the repo"
        )
    return in_read_order(pipelines)


def _folder_of(name: str, deployed: Sequence[str]) -> str:
    """A product is named by its folder, or by its folder without the kind's prefix."""
    matches = [name] if name in deployed else [folder for folder in deployed if folder.partition("_")[2] == name]
    if len(matches) == 1:
        return matches[0]
    close = matches or difflib.get_close_matches(name, deployed, n=1)
    fix = f"did you mean {' or '.join(close)}?" if close else "name a product's folder, or run `dpb generate`"
    raise UsageError(f"{OUTPUT_DIR} has no pipeline {name!r}; {fix}")


def require_state(pipelines: Iterable[Pipeline], what: str) -> None:
    for pipeline in pipelines:
        if pipeline.scripts:
            product = pipeline.product
            raise UsageError(
                f"{product.folder} cannot have {what}: its warehouse, {product.warehouse}, only gives SQL scripts"
            )


def require_platform_login(pipelines: Sequence[Pipeline], connection: Any) -> None:  # noqa: ANN401
    """Each login has a state of its own. To another login, production seems never to have run, and to be in the way."""
    session = Session(pipelines[0].product, connection)
    ports = {port.name for each in pipelines for port in each.product.ports}
    # A port's schema alone proves nothing: an administrator may have created it beforehand.
    made_by_runs = {DEFAULT_SCHEMA, *(each.product.published_schema for each in pipelines)}
    with session.warehouse.client.transaction():
        schemas = session.warehouse.catalog.schemas(ports | made_by_runs)
        if session.warehouse.catalog.hides(session.store.name("objects")):
            raise UsageError(
                f"{session.warehouse.catalog.login()} may not read the state in {session.store.schema}; "
                "connect with the platform's login, or work with your own in `run --sandbox NAME`"
            )
    foreign = {name for name, schema in schemas.items() if not schema.is_owned}
    is_foreign = foreign & ports and foreign & made_by_runs
    if is_foreign and not any(Session(each.product, connection).runs.published() for each in pipelines):
        raise UsageError(
            f"the port {min(foreign & ports)} belongs to another login; connect with the platform's login, "
            "or work with your own in `run --sandbox NAME`. If the platform has a new login, use REASSIGN OWNED"
        )


def by_warehouse(pipelines: Iterable[Pipeline]) -> list[list[Pipeline]]:
    groups: dict[tuple[str, str], list[Pipeline]] = {}
    for pipeline in pipelines:
        groups.setdefault((pipeline.product.warehouse, pipeline.connection), []).append(pipeline)
    return list(groups.values())


@contextmanager
def existing_warehouse(pipeline: Pipeline) -> Iterator[Any]:
    """A DB-API connection. A warehouse that is a file is not created by it."""
    connections = UrlConnections(pipeline)
    url = connections.url(pipeline.connection)
    with connections.exclusive(), closing(adapter_for(pipeline.product.warehouse).connect(url, create=False)) as opened:
        yield opened
