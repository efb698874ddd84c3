"""The commands and their options."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import NoReturn

from ..errors import UsageError
from .apply_access import apply_access
from .drop_sandbox import drop_sandbox
from .plan import plan
from .report import Report
from .run import run
from .status import status


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def parser() -> ArgumentParser:
    root = _Parser(
        prog="python _dpb",
        description="Operates the pipelines beside this folder, on the URLs in DPB_CONNECTION_<NAME>.",
        allow_abbrev=False,
    )
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, command: Callable[[Namespace], Report], text: str, *, products: bool = True) -> ArgumentParser:
        added = commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.", allow_abbrev=False)
        added.set_defaults(command=command)
        if products:
            added.add_argument("products", nargs="*", metavar="product", help="by default, all")
        added.add_argument("--json", action="store_true", help="print the result as JSON")
        return added

    _add_run_options(add("run", run, "build, audit and publish products, in the order of their reads"))
    add("plan", plan, "list what differs between the warehouse and the pipelines, and exit 1 if anything does")
    add("apply-access", apply_access, "apply revocations, masks and grants, without building")
    add("status", status, "show the last runs, broken rules and the age of ports; exit 1 if one failed or is late")
    dropping = add("drop-sandbox", drop_sandbox, "remove what a sandbox made", products=False)
    dropping.add_argument("name", metavar="NAME")
    return root


def _add_run_options(command: ArgumentParser) -> None:
    option = command.add_argument
    option("--upstream", action="store_true", help="also run the products that these read")
    option("--downstream", action="store_true", help="also run the products that read these")
    option(
        "--sandbox",
        metavar="NAME",
        default=os.environ.get("DPB_SANDBOX") or None,
        help="work in the schemas NAME__<schema>, and leave production alone (default: DPB_SANDBOX)",
    )
    option("--full-refresh", action="store_true", help="rebuild incremental dbt models from scratch")
    option("--start", metavar="TIME", help="the start of the interval to build, in ISO 8601; UTC unless it has a zone")
    option("--end", metavar="TIME", help="the end of the interval, which is not part of it")
    option("--var", action="append", default=[], metavar="KEY=VALUE", help="a dbt var, also in DPB_VARS; repeatable")
    option("--select", action="append", default=[], metavar="SELECTOR", help="build only these dbt models; repeatable")
