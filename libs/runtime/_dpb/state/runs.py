"""A product's runs, and whose turn it is. Each public method commits at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from typing import Any

from ..results import Outcome, Published, RuleResult, RunSummary, StepSummary
from .audits import load_broken_rules
from .store import TABLES, Store

KEPT_RUNS = 100


def _in_utc(row: Sequence[Any]) -> list[Any]:
    return [value.replace(tzinfo=timezone.utc) if isinstance(value, datetime) else value for value in row]


def turn_holder(store: Store) -> str | None:
    """Leaves out a run that has stopped renewing its turn."""
    where = store.where(f"expires_at > {store.client.literal(store.client.now())}")
    return min((run_id for (run_id,) in store.select("turns", "run_id", where)), default=None)


def save_publishes(store: Store, run_id: str, published: Sequence[Published]) -> None:
    store.insert(
        "publishes",
        [
            dict(published_at=p.at, table_name=p.table, port=p.port, run_id=run_id, row_count=p.rows, newest=p.newest)
            for p in published
        ],
    )


class Runs:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.client = store.client

    @contextmanager
    def _writing(self) -> Iterator[datetime]:
        self.store.create()
        with self.client.transaction():
            self.client.lock(f"runs {self.store.product.folder}")
            yield self.client.now()

    def take_turn(self, run_id: str, seconds: float, commit: str | None = None) -> str | None:
        """Takes or renews the turn without waiting. Returns the id of the run that has it instead, if any."""
        store, literal = self.store, self.client.literal
        with self._writing() as now:
            expires_at = now + timedelta(seconds=seconds)
            turns = store.select("turns", "run_id, expires_at", store.where())
            if others := [each for each, until in map(_in_utc, turns) if each != run_id and until > now]:
                return str(min(others))
            # Where each write is a slow commit, a turn that has most of its time left is not renewed.
            slack = timedelta(seconds=min(seconds, store.warehouse.capabilities.turn_seconds) / 2)
            is_recent = any(
                each == run_id and expires_at - slack < until <= expires_at for each, until in map(_in_utc, turns)
            )
            if is_recent and not store.warehouse.capabilities.transactions:
                return None
            if not turns:
                store.insert("turns", [{"run_id": "", "expires_at": now}])
            # A conditional write that is read back also serves a warehouse without locks.
            is_taken = store.where(f"run_id <> {literal(run_id)} AND expires_at > {literal(now)}")
            is_free = f"NOT EXISTS (SELECT 1 FROM {store.table('turns')} {is_taken})"
            store.update("turns", store.where(is_free), run_id=run_id, expires_at=expires_at)
            holder: str = store.select("turns", "run_id", f"{store.where()} ORDER BY expires_at DESC")[0][0]
            if holder != run_id:
                return holder
            self._open(run_id, commit, now)
            return None

    def _open(self, run_id: str, commit: str | None, now: datetime) -> None:
        store = self.store
        where = store.where(f"outcome = 'running' OR run_id = {self.client.literal(run_id)}")
        outcomes: dict[str, Outcome] = {
            each: outcome for each, outcome in store.select("runs", "run_id, outcome", where)
        }
        for other in outcomes.keys() - {run_id}:
            self._close(other, "died", now)
        if run_id not in outcomes:
            store.insert("runs", [dict(run_id=run_id, outcome="running", started_at=now, git_commit=commit)])
        elif outcomes[run_id] != "running":
            store.update("runs", store.where(run_id=run_id), outcome="running", ended_at=None)

    def _close(self, run_id: str, outcome: Outcome, now: datetime) -> None:
        self.store.update("runs", self.store.where(run_id=run_id), outcome=outcome, ended_at=now)
        self.store.update("steps", self.store.where(run_id=run_id, outcome="running"), outcome="died", ended_at=now)

    def end_run(self, run_id: str, outcome: Outcome) -> None:
        with self._writing() as now:
            self._close(run_id, outcome, now)
            self.store.update("turns", self.store.where(run_id=run_id), expires_at=now)
            self._trim()
        self.client.compact([self.store.table(table) for table in TABLES])

    def _trim(self) -> None:
        store = self.store
        if old := self._newest_first()[KEPT_RUNS:]:
            is_old = f"run_id IN ({self.client.literals(old)})"
            for table in ("steps", "rule_results", "runs"):
                store.delete(table, store.where(is_old))
            store.delete("publishes", store.where(f"published_at < {self._last_publish()} AND {self._is_trimmed()}"))

    def _is_trimmed(self) -> str:
        return f"run_id NOT IN (SELECT run_id FROM {self.store.table('runs')} {self.store.where()})"

    def _last_publish(self) -> str:
        return f"(SELECT max(published_at) FROM {self.store.table('publishes')} {self.store.where()})"

    def _newest_first(self) -> list[str]:
        """A run that was reopened counts by its latest work."""
        order = "ORDER BY ended_at DESC NULLS FIRST, started_at DESC"
        return [run_id for (run_id,) in self.store.select("runs", "run_id", f"{self.store.where()} {order}")]

    def start_step(self, run_id: str, step: str) -> None:
        with self._writing() as now:
            key = {"run_id": run_id, "step": step}
            self.store.put("steps", key, outcome="running", started_at=now, ended_at=None, error=None)

    def end_step(self, run_id: str, step: str, outcome: Outcome, error: str | None = None) -> None:
        with self._writing() as now:
            where = self.store.where(run_id=run_id, step=step)
            self.store.update("steps", where, outcome=outcome, ended_at=now, error=error)

    def last_failed(self, step: str) -> str | None:
        """The id of the run that last started a step, unless the step succeeded there."""
        with self.client.transaction():
            clauses = f"{self.store.where(step=step)} ORDER BY started_at DESC LIMIT 1"
            attempts = self.store.select("steps", "run_id, outcome", clauses)
            return next((run_id for run_id, outcome in attempts if outcome != "succeeded"), None)

    def last_run(self) -> RunSummary | None:
        with self.client.transaction():
            return next((self._summary(run_id) for run_id in self._newest_first()), None)

    def run(self, run_id: str) -> RunSummary | None:
        with self.client.transaction():
            return self._summary(run_id)

    def _summary(self, run_id: str) -> RunSummary | None:
        store, where = self.store, self.store.where(run_id=run_id)
        # Read first: a run that ends in between is then seen to have ended, and not taken for dead.
        holder = turn_holder(store)
        for row in store.select("runs", "outcome, started_at, ended_at, git_commit", where):
            outcome, started_at, ended_at, commit = _in_utc(row)
            if outcome == "running" and run_id not in (holder, turn_holder(store)):
                outcome = "died"
            steps = store.select("steps", "step, outcome, started_at, ended_at, error", f"{where} ORDER BY started_at")
            return RunSummary(run_id, outcome, started_at, ended_at, commit, [StepSummary(*_in_utc(s)) for s in steps])
        return None

    def broken_rules(self, run_id: str) -> list[RuleResult]:
        """Warnings too."""
        with self.client.transaction():
            return load_broken_rules(self.store, run_id)

    def published(self) -> list[Published]:
        """Each table of the last publish."""
        with self.client.transaction():
            clauses = f"{self.store.where(f'published_at = {self._last_publish()}')} ORDER BY port, table_name"
            rows = self.store.select("publishes", "port, table_name, row_count, newest, published_at", clauses)
            return [Published(*_in_utc(row)) for row in rows]

    def note_late(self, port: str, late: bool) -> bool:
        """Whether that is a change."""
        with self._writing() as now:
            where = self.store.where(port=port)
            was_late = bool(self.store.select("late_ports", "port", where))
            if late and not was_late:
                self.store.insert("late_ports", [{"port": port, "since": now}])
            elif was_late and not late:
                self.store.delete("late_ports", where)
            return late != was_late
