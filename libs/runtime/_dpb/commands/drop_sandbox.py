from argparse import Namespace

from .. import sandbox
from .products import by_warehouse, chosen, existing_warehouse
from .report import Report


def drop_sandbox(given: Namespace) -> Report:
    dropped = []
    for group in by_warehouse(each for each in chosen([]) if not each.scripts):
        with existing_warehouse(group[0]) as connection:
            dropped += sandbox.drop_sandbox([each.product for each in group], connection, given.name)
    lines = [f"dropped {schema}" for schema in dropped] or [f"There is no sandbox {given.name}."]
    return Report(True, {"sandbox": given.name, "dropped": dropped}, lines)
