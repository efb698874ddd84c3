from argparse import Namespace
from dataclasses import asdict

from ..pipeline import Pipeline
from ..session import Session
from .products import by_warehouse, chosen, existing_warehouse, require_platform_login, require_state
from .report import Report


def plan(given: Namespace) -> Report:
    pipelines = chosen(given.products)
    require_state(pipelines, "a plan")
    differences, gone = {}, {}
    for group in by_warehouse(pipelines):
        with existing_warehouse(group[0]) as connection:
            require_platform_login(group, connection)
            for pipeline in group:
                differences[pipeline.product.folder] = Session(pipeline.product, connection).plan()
            if not given.products:
                gone.update(Session(group[0].product, connection).gone_products(_folders_in_repo(group[0])))
    lines = [f"{folder}: {each.text}" for folder, found in differences.items() for each in found]
    lines += [
        f"{folder}: is gone from the repo, and still publishes {', '.join(ports)}; see `dpb retire --help`"
        for folder, ports in gone.items()
    ]
    data = {
        "products": [{"product": each, "differences": list(map(asdict, found))} for each, found in differences.items()],
        "gone": [{"product": folder, "ports": ports} for folder, ports in gone.items()],
    }
    matches = "The warehouse matches the pipelines that `dpb generate` last wrote."
    return Report(not lines, data, lines or [matches])


def _folders_in_repo(pipeline: Pipeline) -> list[str]:
    """The output folder cannot tell: it may hold the pipelines of only some products."""
    return [file.parent.name for file in (pipeline.root / pipeline.directory).parent.glob("*/dataproduct.y*ml")]
