from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timezone
from textwrap import indent

from ..lateness import PortAge, port_ages
from ..results import Published, RuleResult, RunSummary
from ..session import Session
from .products import by_warehouse, chosen, existing_warehouse, require_platform_login, require_state
from .report import Report


@dataclass(frozen=True)
class ProductStatus:
    folder: str
    run: RunSummary | None
    rules: Sequence[RuleResult]
    published: Sequence[Published]
    ages: Sequence[PortAge]

    @property
    def ok(self) -> bool:
        has_failed = self.run is not None and self.run.outcome in ("failed", "died")
        return not has_failed and not any(age.late for age in self.ages)

    @property
    def last_publish(self) -> datetime | None:
        return max((each.at for each in self.published), default=None)


def status(given: Namespace) -> Report:
    pipelines = chosen(given.products)
    require_state(pipelines, "a status")
    now, found = datetime.now(timezone.utc), []
    for group in by_warehouse(pipelines):
        with existing_warehouse(group[0]) as connection:
            require_platform_login(group, connection)
            for product in (pipeline.product for pipeline in group):
                found.append(_status_of(Session(product, connection), now))
    data = {"checked_at": now, "products": list(map(_data, found))}
    return Report(all(each.ok for each in found), data, [line for each in found for line in _lines(each)])


def _status_of(session: Session, now: datetime) -> ProductStatus:
    product, runs = session.product, session.runs
    run, published = runs.last_run(), runs.published()
    rules = runs.broken_rules(run.id) if run else []
    return ProductStatus(product.folder, run, rules, published, port_ages(product, published, now))


def _data(status: ProductStatus) -> dict[str, object]:
    def port(age: PortAge) -> dict[str, object]:
        tables = [
            {"table": each.table, "rows": each.rows, "newest": each.newest, "published_at": each.at}
            for each in status.published
            if each.port == age.port.name
        ]
        name, promise = age.port.name, age.port.freshness
        return {"port": name, "freshness": promise, "age_minutes": age.minutes, "late": age.late, "tables": tables}

    return {
        "product": status.folder,
        "ok": status.ok,
        "last_run": status.run and asdict(status.run),
        "last_publish": status.last_publish,
        "broken_rules": [
            {key: value for key, value in asdict(each).items() if key != "passed"} for each in status.rules
        ],
        "ports": list(map(port, status.ages)),
    }


def _lines(status: ProductStatus) -> Iterator[str]:
    if run := status.run:
        state = "is running" if run.outcome == "running" else run.outcome
        commit = f", commit {run.commit[:10]}" if run.commit else ""
        yield f"{status.folder}: the last run {state} (started {_time(run.started_at)}, id {run.id}{commit})"
        for step in run.steps:
            if step.outcome != "succeeded":
                yield f"  step {step.id}: {step.outcome}"
                yield from [indent(step.error, "    ")] if step.error else []
    else:
        yield f"{status.folder}: no run is recorded"
    for rule in status.rules:
        yield f"  {rule.severity} {rule.rule}: " + ("could not run" if rule.count is None else f"count {rule.count}")
        yield from [f"    rows kept in {rule.kept_in}"] if rule.kept_in else []
        yield from [indent(rule.query, "    ")] if rule.query else []
    yield f"  last publish: {_time(status.last_publish) if status.last_publish else 'none'}"
    for age in status.ages:
        promise = f", {'LATE, ' if age.late else ''}promised {age.port.freshness}" if age.port.freshness else ""
        yield f"  port {age.port.name}: {'no age' if age.minutes is None else _age(age.minutes)}{promise}"


def _time(time: datetime) -> str:
    return f"{time.astimezone(timezone.utc) if time.tzinfo else time:%Y-%m-%d %H:%M:%S} UTC"


def _age(minutes: float) -> str:
    hours, rest = divmod(max(0, round(minutes)), 60)
    return f"{hours // 24}d {hours % 24}h old" if hours >= 48 else f"{hours}h {rest}m old"
