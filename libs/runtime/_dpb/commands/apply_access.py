from argparse import Namespace

from ..connections import open_warehouse
from ..errors import RunError
from ..logs import hide, passwords
from ..pipeline import Pipeline
from .products import by_warehouse, chosen, existing_warehouse, require_platform_login, require_state
from .report import Report


def apply_access(given: Namespace) -> Report:
    pipelines = chosen(given.products)
    require_state(pipelines, "its access applied alone")
    for group in by_warehouse(pipelines):
        with existing_warehouse(group[0]) as connection:
            require_platform_login(group, connection)
    products, lines, ok = [], [], True
    for pipeline in pipelines:
        folder = pipeline.product.folder
        changes, error = _apply(pipeline)
        products.append({"product": folder, "changes": changes, "error": error})
        lines += [f"{folder}: {text}" for text in ([f"failed: {error}"] if error else changes or ["no change"])]
        ok = ok and error is None
    return Report(ok, {"products": products}, lines)


def _apply(pipeline: Pipeline) -> tuple[list[str], str | None]:
    """One product's failure must not hold up the revocations of the others."""
    try:
        with open_warehouse(pipeline) as session:
            return session.apply_access(), None
    except RunError as error:
        return [], hide(passwords(), str(error))
