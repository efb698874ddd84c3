"""Runs a product's steps once, in order, in this process."""

import argparse
import time
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from typing import Literal
from uuid import uuid4

from ..alerts import notify
from ..connections import UrlConnections, url_variable
from ..deployment import with_upstream
from ..errors import BrokenRules, RunError, UsageError, log
from ..execution import can_retry, run_step, stop_on_sigterm
from ..interval import parse_interval
from ..logs import log_to_stderr
from ..machine_lock import machine_lock
from ..monitor import check_ports
from ..pipeline import Pipeline, RestorePorts, Step
from ..run import Run, RunOptions
from ..turns import wait_for_turn


@dataclass
class LocalResult:
    run_id: str
    steps: dict[str, Literal["succeeded", "failed", "skipped"]] = field(default_factory=dict)
    broken_rules: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return all(outcome == "succeeded" for outcome in self.steps.values())


def run_pipeline(pipeline: Pipeline, options: RunOptions) -> LocalResult:
    connections = UrlConnections(pipeline)
    connections.require_urls()
    product = pipeline.product
    with machine_lock(f"{product.private_schema} {connections.location()}", f"another run of {product.folder}") as lock:
        # Whoever holds this lock next knows by the id that the run is over, however it ended.
        prefix = f"local:{lock}:"
        result = LocalResult(f"{prefix}{datetime.now(timezone.utc):%Y%m%dT%H%M%S}:{uuid4().hex[:4]}")
        run = Run(pipeline, result.run_id, connections, options, is_queued=False)
        for step in pipeline.steps:
            if isinstance(step, RestorePorts) or all(result.steps[each] == "succeeded" for each in step.after):
                _try_step(run, step, prefix, result)
            else:
                log.warning("%s.%s: skipped, because an earlier step failed", product.folder, step.id)
                result.steps[step.id] = "skipped"
    if failed := [step for step, outcome in result.steps.items() if outcome == "failed"]:
        log.error("%s failed", product.folder)
        notify(pipeline, failed[0], result.broken_rules)
    return result


def _try_step(run: Run, step: Step, own_prefix: str, result: LocalResult) -> None:
    name, settings = f"{run.product.folder}.{step.id}", run.pipeline.settings
    retries_left = settings.retries or 0

    def will_resume(error: BaseException) -> bool:
        return isinstance(error, Exception) and can_retry(error) and retries_left > 0

    while step.id not in result.steps:
        try:
            wait_for_turn(run, lambda other: other.startswith(own_prefix))
            log.info("%s: started", name)
            start = time.monotonic()
            run_step(run, step, will_resume)
        except KeyboardInterrupt:
            log.error("%s: stopped", name)
            notify(run.pipeline, step.id, result.broken_rules)
            raise
        except Exception as error:
            # Only the user's own code has a traceback worth reading.
            traceback = not isinstance(error, RunError)
            if will_resume(error):
                log.warning(
                    "%s: will be retried in %g s: %s", name, settings.retry_delay_seconds, error, exc_info=traceback
                )
                time.sleep(settings.retry_delay_seconds)
                run, retries_left = replace(run, is_retry=True), retries_left - 1
                continue
            log.error("%s: failed: %s", name, error, exc_info=traceback)
            result.steps[step.id] = "failed"
            result.broken_rules += error.errors if isinstance(error, BrokenRules) else []
        else:
            log.info("%s: succeeded in %.1f s", name, time.monotonic() - start)
            result.steps[step.id] = "succeeded"


def main(pipeline: Pipeline) -> None:
    variable = url_variable(pipeline.connection)
    parser = argparse.ArgumentParser(description=f"Runs {pipeline.product.folder} once, on the URL in {variable}.")
    parser.add_argument("--upstream", action="store_true", help="first run the products that it reads")
    parser.add_argument("--full-refresh", action="store_true", help="rebuild incremental dbt models from scratch")
    parser.add_argument("--start", help="the start of the interval to build, in ISO 8601")
    parser.add_argument("--end", help="the end of the interval, which is not part of it")
    given = parser.parse_args()
    try:
        options = RunOptions(full_refresh=given.full_refresh, interval=parse_interval(given.start, given.end))
        UrlConnections(pipeline).require_urls()
    except UsageError as error:
        parser.error(str(error))
    log_to_stderr()
    try:
        with stop_on_sigterm():
            pipelines = with_upstream([pipeline]) if given.upstream else [pipeline]
            succeeded = all(run_pipeline(each, options).ok for each in pipelines)
    except RunError as error:
        raise SystemExit(str(error)) from None
    if not succeeded:
        raise SystemExit(1)


def monitor_main() -> None:
    argparse.ArgumentParser(description="Calls on_failure for each port that has become late.").parse_args()
    log_to_stderr()
    try:
        check_ports(UrlConnections)
    except RunError as error:
        log.error("%s", error)
        raise SystemExit(2 if isinstance(error, UsageError) else 1) from None
