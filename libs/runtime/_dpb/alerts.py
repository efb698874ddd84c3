"""Tells a product's owners that something is wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .deployment import folders, load_pipeline, with_downstream
from .errors import UsageError, log
from .loader import call_entrypoint
from .pipeline import Pipeline
from .worker import isolated


@dataclass(frozen=True)
class Failure:
    """What the function named by `on_failure` is called with."""

    product: str
    owners: list[str]
    contacts: dict[str, str]
    step: str
    """The step that failed first, or `monitor` for a port that is late."""
    broken_rules: list[str]
    downstream: list[str]
    """The products that read this one, directly or not."""


def notify(pipeline: Pipeline, step: str, broken_rules: Sequence[str]) -> bool:
    """Returns False if the function failed. That is only logged, so that it never hides the run's own failure."""
    function = pipeline.settings.on_failure
    if function is None or pipeline.product.sandbox:
        return True
    folder = pipeline.product.folder
    affected = [each.product.folder for each in with_downstream([pipeline], _loadable_pipelines())]
    downstream = [each for each in affected if each != folder]
    failure = Failure(folder, list(pipeline.owners), dict(pipeline.contacts), step, list(broken_rules), downstream)
    try:
        with isolated(pipeline.root):
            call_entrypoint(pipeline.root, function, {}, failure)
    except (Exception, SystemExit):
        log.exception("%s: on_failure, %s, failed", folder, function)
        return False
    return True


def _loadable_pipelines() -> Iterator[Pipeline]:
    for folder in folders():
        try:
            yield load_pipeline(folder)
        except (UsageError, SyntaxError) as error:
            log.warning("The list of downstream products may be short: %s", error)
