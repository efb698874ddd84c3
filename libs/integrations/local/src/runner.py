"""Runs a product's steps once, in order."""

import argparse
import logging
import os
import re
import runpy
import signal
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from .steps import Product, Script, machine_lock

log = logging.getLogger("datapatchbay")


class Step(NamedTuple):
    id: str
    after: list[str]
    sql: Script | None = None
    function: Callable[..., None] | None = None
    arguments: dict[str, object] | None = None
    even_after_failure: bool = False


class Pipeline(NamedTuple):
    product: Product
    connect: Callable[[str], object]
    upstream: list[str]
    steps: list[Step]

    def run_step(self, step: Step, url: str, full_refresh: bool) -> bool:
        name, start = f"{self.product.folder}.{step.id}", time.monotonic()
        log.info("%s: started", name)
        try:
            if step.function:
                self.product.build(step.function, step.arguments, full_refresh)
            else:
                self.product.run_script(lambda: closing(self.connect(url)), step.sql)
        except Exception as error:
            # Only the user's own code has a traceback worth reading.
            log.error("%s: failed: %s", name, error, exc_info=step.function is not None)
            return False
        log.info("%s: succeeded in %.1f s", name, time.monotonic() - start)
        return True

    def run(self, url: str, full_refresh: bool) -> bool:
        succeeded = set()
        with machine_lock(f"{self.product.folder} {url}", f"another run of {self.product.folder}"):
            for step in self.steps:
                if not (step.even_after_failure or succeeded.issuperset(step.after)):
                    log.warning("%s.%s: skipped, because an earlier step failed", self.product.folder, step.id)
                elif self.run_step(step, url, full_refresh):
                    succeeded.add(step.id)
        return len(succeeded) == len(self.steps)


class PasswordHider(logging.Formatter):
    """Drivers quote a URL that they cannot parse, whole or in pieces, and so may build code."""

    def __init__(self, url: str) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(message)s")
        written = re.findall(r"://[^:/]*:(.+)@", url) + re.findall(r"[?&]\w*(?:password|token)=([^&]+)", url)
        pieces = [piece for password in written for piece in re.split("[@/?:]", password) if len(piece) > 2]
        self.secrets = sorted({*written, *map(unquote, written), *pieces}, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return text


def load_pipeline(folder: str) -> Pipeline:
    file = Path(__file__).resolve().with_name(f"{folder}.py")
    if not file.is_file() or "\nPIPELINE = Pipeline(" not in file.read_text(encoding="utf-8"):
        raise SystemExit(f"--upstream needs {file}; run `dpb generate`, with `orchestrator: local` for {folder}")
    return runpy.run_path(str(file))["PIPELINE"]


def with_upstream(pipeline: Pipeline, seen: set[str]) -> list[Pipeline]:
    seen.add(pipeline.product.folder)
    order = []
    for folder in pipeline.upstream:
        if folder not in seen:
            order += with_upstream(load_pipeline(folder), seen)
    return [*order, pipeline]


def main(pipeline: Pipeline) -> None:
    variable = pipeline.product.url_variable()
    parser = argparse.ArgumentParser(description=f"Runs {pipeline.product.folder} once, on the URL in {variable}.")
    parser.add_argument("--upstream", action="store_true", help="first run the products that it reads")
    parser.add_argument("--full-refresh", action="store_true", help="rebuild incremental dbt models from scratch")
    options = parser.parse_args()
    url = os.environ.get(variable)
    if not url:
        parser.error(f"set {variable} to duckdb:PATH or postgresql://USER:PASSWORD@HOST/DATABASE")

    handler = logging.StreamHandler()
    handler.setFormatter(PasswordHider(url))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    # As an exception, a request to stop also reaches dbt, which would otherwise write on under the next run.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for each in with_upstream(pipeline, set()) if options.upstream else [pipeline]:
        if not each.run(url, options.full_refresh):
            log.error("%s failed", each.product.folder)
            raise SystemExit(1)
